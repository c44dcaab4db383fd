"""Builds the C core. Each kernels.c is compiled once per SIMD tier, from the same text.

LIGHTLAB_CFLAGS is added last, to compiling and to linking: `-O1 -fsanitize=address`, say.
"""

import hashlib
import os
import platform
import re
import shlex
import shutil
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

X86_TIERS = {
    "avx512": ["-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl", "-mfma"],
    "avx2": ["-mavx2", "-mfma"],
    "sse2": [],
}
KERNELS = [
    ("csrc/shading/kernels.c", "f32"),
    ("csrc/shading/kernels.c", "f64"),
    ("csrc/raster/kernels.c", "f32"),
]
# -fwrapv: edge functions and texel offsets rely on 32-bit wrap-around.
GNU_FLAGS = ["-std=c11", "-O3", "-g1", "-fwrapv", "-fno-math-errno", "-ffp-contract=fast"]
MSVC_FLAGS = ["/std:c11", "/O2", "/experimental:c11atomics"]
USER_FLAGS = shlex.split(os.environ.get("LIGHTLAB_CFLAGS", ""))

if sys.platform == "darwin":
    # A universal Python would compile each tier for both processors.
    os.environ.setdefault("ARCHFLAGS", f"-arch {platform.machine()}")


def vector_tiers():
    """The tiers of the platform being built for, with their compiler flags."""
    target = f"{sysconfig.get_platform()} {os.environ.get('ARCHFLAGS', '')}".split()[-1]
    if target.endswith(("x86_64", "amd64")):
        return X86_TIERS
    return {"neon": []} if target.endswith(("arm64", "aarch64")) else {}


def text_with_headers(source, folders):
    """A file's bytes, and those of all the project's headers that it includes."""
    texts, waiting = {}, [source]
    while waiting:
        name = waiting.pop()
        found = [path for folder in (".", *folders) if (path := Path(folder, name)).is_file()]
        if found and name not in texts:
            texts[name] = found[0].read_bytes()
            waiting += re.findall(r'#\s*include "(.+?)"', texts[name].decode())
    return b"".join(texts.values())


class BuildTiers(build_ext):
    """Compiles in parallel, with other flags for each tier, and skips what has not changed."""

    def choose_compiler(self):
        """The flags that every file gets, and the vector tiers."""
        if self.compiler.compiler_type != "msvc":
            return [*GNU_FLAGS, "-fvisibility=hidden", "-pthread"], vector_tiers()
        if not self.compiler.initialized:
            self.compiler.initialize()
        if clang := shutil.which("clang-cl"):
            self.compiler.cc = clang
            return [f"/clang:{flag}" for flag in GNU_FLAGS], vector_tiers()
        self.warn("clang-cl is not on PATH: MSVC builds only the slow, one-lane tier")
        return MSVC_FLAGS, {}

    def compile_if_changed(self, source, folder, flags):
        folder, flags = Path(self.build_temp, folder), flags + USER_FLAGS
        includes = ["csrc", str(Path(self.build_temp, "generated")), np.get_include()]
        (target,) = self.compiler.object_filenames([source], output_dir=str(folder))
        compiler = getattr(self.compiler, "cc", None) or self.compiler.compiler_so
        recipe = repr((compiler, flags, np.__version__)).encode()
        digest = hashlib.sha256(recipe + text_with_headers(source, includes[:2])).hexdigest()
        stamp = Path(f"{target}.sha256")
        if self.force or not stamp.exists() or stamp.read_text() != digest:
            stamp.unlink(missing_ok=True)
            self.compiler.compile(
                [source], output_dir=str(folder), include_dirs=includes, extra_postargs=flags
            )
            stamp.write_text(digest)
        return target

    def build_extension(self, extension):
        generated = Path(self.build_temp, "generated")
        generated.mkdir(parents=True, exist_ok=True)
        # Shader export prints the very text that the core compiles.
        terms = Path("csrc/shading/terms.h").read_bytes().replace(b"\r", b"")
        (generated / "terms_text.h").write_text(",".join(map(str, terms)) + ",0\n")

        flags, tiers = self.choose_compiler()
        tiers = tiers | {"scalar": []}
        flags = flags + [f"-DHAVE_TIER_{tier.upper()}" for tier in tiers]
        jobs = []
        for tier, tier_flags in tiers.items():
            for source, precision in KERNELS:
                defines = [
                    f"-DTIER={tier}",
                    f"-DTIER_{tier.upper()}",
                    f"-DPRECISION_{precision.upper()}",
                ]
                jobs.append((source, f"{tier}_{precision}", flags + tier_flags + defines))
        kernels = {source for source, _ in KERNELS}
        jobs += [(source, "common", flags) for source in extension.sources if source not in kernels]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(lambda job: self.compile_if_changed(*job), jobs))

        self.force = True
        linked = Extension(
            extension.name,
            [],
            extra_objects=objects,
            extra_link_args=USER_FLAGS,
            libraries=[] if os.name == "nt" else ["m", "pthread"],
            py_limited_api=True,
        )
        linked._needs_stub = linked._links_to_dynamic = False
        super().build_extension(linked)


setup(
    ext_modules=[
        Extension(
            "lightlab._core",
            sorted(path.as_posix() for path in Path("csrc").rglob("*.c")),
            depends=sorted(path.as_posix() for path in Path("csrc").rglob("*.h")),
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildTiers},
    options={"bdist_wheel": {"py_limited_api": "cp314"}},
)
