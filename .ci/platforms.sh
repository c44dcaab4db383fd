# shellcheck shell=bash
# The steps of .ci/run for other compilers, processors and systems.

# MSVC has no GNU extensions and no arrays of variable length, so the one-lane tier must need none.
plain_c() {
    git ls-files 'csrc/*.c' ':!csrc/python' | xargs gcc -std=c11 -pedantic-errors -Wvla -fsyntax-only \
        -Icsrc -DTIER=scalar -DTIER_SCALAR -DPRECISION_F32
}

# Few CI machines have AVX-512 and QEMU cannot emulate it, so a copy is built without its instructions.
avx512() {
    mkdir -p "$WORK/avx512-source"
    git ls-files | tar -cT - | tar -xC "$WORK/avx512-source"
    cd "$WORK/avx512-source" || exit
    sed -i 's/16, has_avx512/16, has_avx2/' csrc/simd/tiers.c
    CC=clang build avx512 "-O1 -w -mno-avx512f -include $PWD/.ci/avx512_in_software.h"
    PYTHONPATH=$WORK/avx512/lib LIGHTLAB_TIER=avx512 \
        pytest -q -m "not slow and not plain_build" -k "not (avx2 or sse2 or scalar)" "${CORE_TESTS[@]}"
}

# foreign_packages FOLDER PLATFORM_TAGS...
foreign_packages() {
    local tags=("${@:2}")
    [[ -d $1/numpy ]] || retry pip install -q --target "$1" --only-binary :all: --no-compile \
        --python-version 3.14 "${tags[@]/#/--platform=}" numpy pillow cloudpickle pytest colorama
}

# foreign_tests COMMAND_THAT_STARTS_PYTHON...
foreign_tests() {
    (unset PYTHONPATH && python .ci/same_results.py save "$WORK/results.npz")
    "$@" -P .ci/same_results.py compare "$WORK/results.npz"
    LIGHTLAB_REQUIRE_TOOLS='' "$@" -P -m pytest -q -rf -p no:cacheprovider \
        -m "not slow and not plain_build" "${CORE_TESTS[@]}"
}

arm() {
    local home=$WORK/arm-python packages=$WORK/arm-packages
    CONDA_OVERRIDE_GLIBC=2.36 conda_env arm-python --platform linux-aarch64 python=3.14
    foreign_packages "$packages" manylinux2014_aarch64 manylinux_2_28_aarch64
    CC="aarch64-linux-gnu-gcc -I$home/include/python3.14 -I$packages/numpy/_core/include" \
        LDSHARED="aarch64-linux-gnu-gcc -shared" _PYTHON_HOST_PLATFORM=linux-aarch64 \
        build arm "$WARNINGS"
    PYTHONPATH=$WORK/arm/lib:$packages \
        foreign_tests qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu "$home/bin/python3.14"
}

# clang, as in Windows wheels, but with MinGW's headers: Microsoft's are not free to install.
windows() {
    local home=$WORK/windows-python packages=$WORK/windows-packages
    local clang="clang --target=x86_64-w64-mingw32"
    conda_env windows-python --platform win-64 python=3.14
    foreign_packages "$packages" win_amd64
    CC="$clang -I$home/include -I$packages/numpy/_core/include" \
        LDSHARED="x86_64-w64-mingw32-gcc -shared -static" \
        build windows "$CLANG_WARNINGS -Wl,$home/libs/python3.lib"
    mv "$WORK"/windows/lib/lightlab/_core.{abi3.so,pyd}
    export WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEPATH=$home/Library/bin
    wineboot --init &>/dev/null
    rm -f "$home/DLLs/_wmi.pyd"        # it crashes Wine, and `platform` can do without it
    export WINEDLLOVERRIDES=ucrtbase=n # NumPy calls functions that Wine's C library lacks
    # Wine's libm is no reference: its log2(-0) is +inf.
    export PYTEST_ADDOPTS="--deselect tests/test_elementary.py"
    # Under Wine, Python starts only if its three streams are pipes.
    true | PYTHONPATH="$WORK/windows/lib;$packages" foreign_tests wine "$home/python.exe" 2>&1 | cat
}
