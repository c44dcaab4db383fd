"""Builds the C core. Each kernels.c is compiled once per SIMD tier, from the same text."""

import os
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


def vector_tiers():
    """The tiers of the platform being built for, with their compiler flags."""
    target = f"{sysconfig.get_platform()} {os.environ.get('ARCHFLAGS', '')}".split()[-1]
    if target.endswith(("x86_64", "amd64")):
        return X86_TIERS
    return {"neon": []} if target.endswith(("arm64", "aarch64")) else {}


def write_if_changed(path, text):
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


class BuildTiers(build_ext):
    """Compiles in parallel, with other flags for each tier, and leaves the linking to setuptools."""

    def build_extension(self, extension):
        generated = Path(self.build_temp, "generated")
        generated.mkdir(parents=True, exist_ok=True)
        # Shader export prints the very text that the core compiles.
        terms = Path("csrc/shading/terms.h").read_bytes().replace(b"\r", b"")
        write_if_changed(generated / "terms_text.h", ",".join(map(str, terms)) + ",0\n")

        msvc = self.compiler.compiler_type == "msvc"
        flags = MSVC_FLAGS if msvc else [*GNU_FLAGS, "-fvisibility=hidden", "-pthread"]
        tiers = ({} if msvc else vector_tiers()) | {"scalar": []}
        flags = flags + [f"-DHAVE_TIER_{tier.upper()}" for tier in tiers]
        jobs = []
        for tier, tier_flags in tiers.items():
            for source, precision in KERNELS:
                defines = [
                    f"-DTIER={tier}",
                    f"-DTIER_{tier.upper()}",
                    f"-DPRECISION_{precision.upper()}",
                ]
                jobs.append((source, f"{tier}_{precision}", tier_flags + defines))
        jobs += [(source, "common", []) for source in extension.sources if "kernels" not in source]

        def compile_one(job):
            source, folder, extra = job
            return self.compiler.compile(
                [source],
                output_dir=str(Path(self.build_temp, folder)),
                include_dirs=["csrc", str(generated), np.get_include()],
                extra_postargs=flags + extra,
            )[0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = [compile_one(jobs.pop()), *pool.map(compile_one, jobs)]
        self.force = True
        linked = Extension(
            extension.name,
            [],
            extra_objects=objects,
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
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
