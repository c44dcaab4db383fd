"""What `import lightlab` loads, and what it says when it cannot."""

import inspect
import shutil
import subprocess
import sys
from pathlib import Path

import lightlab as ll


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_importing_loads_no_library_but_numpy():
    code = """
import sys, numpy
before = set(sys.modules)
import lightlab
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    assert set(python(code, check=True).stdout.split()) - {"numpy"} == {"lightlab"}


def test_an_unbuilt_checkout_says_what_to_do(tmp_path):
    (tmp_path / "lightlab").mkdir()
    shutil.copy(ll.__file__, tmp_path / "lightlab")
    command = [
        sys.executable,
        "-S",
        "-c",
        "import lightlab",
    ]  # -S: no installed copy to fall back on
    error = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "pip install -e ." in error.splitlines()[-1]


def test_the_namespace_offers_only_its_public_names():
    assert dir(ll) == sorted(ll.__all__)
    assert (Path(ll.__file__).parent / "py.typed").exists()


def test_every_public_signature_can_be_shown():
    public = [getattr(ll, name) for name in ll.__all__]
    functions = [item for item in public if inspect.isfunction(item)]
    assert len([inspect.signature(function) for function in functions]) > 20
