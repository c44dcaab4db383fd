# shellcheck shell=bash
# The steps of .ci/run that use this machine's own processor and Python.

WARNINGS="-Wall -Wextra -Werror"
CLANG_WARNINGS="$WARNINGS -Wno-bitwise-instead-of-logical" # masks take & and |, on one lane too
# Python passes on the flags that gcc built it with.
CLANG_WARNINGS+=" -Wno-ignored-optimization-argument -Wno-unused-command-line-argument"
CORE_TESTS=(tests/core tests/test_elementary.py tests/test_mesh.py tests/test_tessellation.py)

retry() {
    "$@" || { sleep 10 && "$@"; } || { sleep 60 && "$@"; }
}

# conda_env NAME PACKAGES_AND_OPTIONS...
conda_env() {
    [[ -d $WORK/$1/conda-meta ]] || retry micromamba create -qy -c conda-forge -p "$WORK/$1" "${@:2}"
}

install_tools() {
    local packages=(
        libegl1 libegl-dev libegl-mesa0 libgl1 libgl-dev libgl1-mesa-dri glslang-tools spirv-tools
        chromium clang libclang-rt-14-dev llvm-14 shellcheck
        gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user gcc-mingw-w64-x86-64 wine wine64
    )
    if ! dpkg -s "${packages[@]}" &>/dev/null; then
        apt-get update -qq || true # a source that is down need not be one of Debian's
        DEBIAN_FRONTEND=noninteractive \
            retry apt-get install -qqy --no-install-recommends "${packages[@]}" >/dev/null
    fi
    python3 -m venv "$WORK/venv"
    retry "$WORK/venv/bin/pip" install -q -r .ci/requirements.txt
}

install_package() {
    rm -rf build/lib.* # setuptools would ship what an earlier build left there
    LIGHTLAB_CFLAGS=$WARNINGS retry pip install -q ".[test]"
}

# build NAME FLAGS: another build of the package, for PYTHONPATH=$WORK/NAME/lib.
build() {
    rm -rf "${WORK:?}/$1/lib"
    LIGHTLAB_CFLAGS=$2 python setup.py -q build -b "$WORK/$1" --build-lib "$WORK/$1/lib"
}

lint() {
    ruff check
    ruff format --check
    lint-imports --no-cache --no-logo
}

types() {
    mypy
}

c_lint() {
    git ls-files '*.c' '*.h' | xargs clang-format --dry-run -Werror
    local flags
    flags=(
        -std=c11 -fwrapv -Icsrc -I"$(echo build/temp.*/generated | cut -d' ' -f1)"
        -isystem "$(python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
        -isystem "$(python -c 'import numpy; print(numpy.get_include())')"
        -mavx2 -mfma -DHAVE_TIER_AVX2 -DTIER=avx2 -DTIER_AVX2 -DPRECISION_F32
    )
    git ls-files '*.c' | xargs -P"$(nproc)" -I{} clang-tidy --quiet {} -- "${flags[@]}"
}

workflows() {
    conda_env actionlint actionlint=1.7.12
    "$WORK/actionlint/bin/actionlint"
    shellcheck -x .ci/run .ci/*.sh fuzz/build fuzz/run
}

tests() {
    pytest -q
}

slow_tests() {
    pytest -q -m slow
}

with_clang() {
    CC=clang build clang "$CLANG_WARNINGS"
    PYTHONPATH=$WORK/clang/lib pytest -q "${CORE_TESTS[@]}"
}

# sanitized PACKAGE_FOLDER RUNTIME PYTEST_ARGUMENTS...
sanitized() {
    PYTHONPATH=$1 LD_PRELOAD=$2 \
        python -P -m pytest -q --capture=sys -m "not slow and not plain_build" "${@:3}"
}

sanitizers() {
    fuzz/build
    # Python never frees some of its own memory. tests/core/test_memory.py counts the core's.
    # flip-evaluator mixes malloc with delete; the core, being C, cannot.
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:alloc_dealloc_mismatch=0 \
        sanitized "$ROOT/build/fuzz/lib" "$(clang -print-file-name=libclang_rt.asan-x86_64.so)"
}

# With gcc, because clang 14's runtime crashes when it is preloaded.
thread_sanitizer() {
    build thread "-O1 -fsanitize=thread"
    TSAN_OPTIONS=halt_on_error=1 OPENBLAS_NUM_THREADS=1 LIGHTLAB_THREADS=3 \
        sanitized "$WORK/thread/lib" "$(gcc -print-file-name=libtsan.so)" \
        tests/core/test_{concurrency,renderer_reuse,memory}.py
}

# A fixed number of runs from a fixed seed, so that a failure here can be repeated.
fuzzers() {
    fuzz/run bytecode -seed=1 -runs=100000 -verbosity=0
    fuzz/run raster -seed=1 -runs=5000 -verbosity=0
}

# main_job_from REQUIREMENT: in a new environment, outside the checkout.
main_job_from() (
    cd "$WORK" || exit
    python -m venv --clear bare
    retry bare/bin/pip install -q "$1"
    bare/bin/python "$ROOT/.ci/main_job.py"
)

wheel() {
    rm -rf "$WORK/dist"
    LIGHTLAB_CFLAGS=$WARNINGS retry pip wheel -q --no-deps -w "$WORK/dist" .
}

packaging() {
    wheel
    abi3audit --strict "$WORK"/dist/*-cp314-abi3-*.whl
    main_job_from "$WORK"/dist/*.whl
    retry python -m build --sdist -o "$WORK/dist" >/dev/null
    export LIGHTLAB_CFLAGS=-O1 # these two show that no file is missing, so they may compile quickly
    main_job_from "$WORK"/dist/*.tar.gz
    main_job_from "git+file://$ROOT"
}

# with_versions PYTHON EXTRAS REQUIREMENTS...: the one wheel, in $WORK/versions.
with_versions() {
    wheel
    "$1" -m venv --clear "$WORK/versions"
    retry "$WORK/versions/bin/pip" install -q "$(echo "$WORK"/dist/*.whl)$2" pytest "${@:3}"
    "$WORK/versions/bin/pip" list | grep -iE '^(numpy|matplotlib|pillow|cloudpickle) '
    "$WORK/versions/bin/python" .ci/main_job.py
}

oldest_versions() {
    with_versions python "" numpy==2.5.0 matplotlib==3.11.0 pillow==13.1.0 cloudpickle==3.1.2
    LIGHTLAB_REQUIRE_TOOLS='' "$WORK/versions/bin/pytest" -q -rf "${CORE_TESTS[@]}"
}

newest_versions() {
    conda_env newest python=3.15
    with_versions "$WORK/newest/bin/python" "[test]"
    LIGHTLAB_REQUIRE_TOOLS='' "$WORK/versions/bin/pytest" -q -rf
}
