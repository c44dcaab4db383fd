"""What every test shares: outside tools, SIMD tiers, and a working folder away from the source."""

import contextlib
import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# `python -m pytest` puts the source folder first, where an unbuilt one hides the installed package.
if not {".so", ".pyd"} & {path.suffix for path in ROOT.glob("lightlab/_core.*")}:
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != ROOT]
os.environ["MPLBACKEND"] = "Agg"

from lightlab import _core  # noqa: E402


def missing(reason):
    """Skips the test, or fails it if LIGHTLAB_REQUIRE_TOOLS is set."""
    if os.environ.get("LIGHTLAB_REQUIRE_TOOLS"):
        pytest.fail(f"{reason}, and LIGHTLAB_REQUIRE_TOOLS is set", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_source(tmp_path_factory):
    """Subprocesses and kernels import from their working folder first."""
    with contextlib.chdir(tmp_path_factory.mktemp("working")):
        yield


@pytest.fixture(scope="session")
def need_tool():
    """`need_tool("clang", ...)` is the path of the first of these programs that is installed."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or missing(f"{' or '.join(names)} is not installed")

    return find


@pytest.fixture(scope="session")
def gl():
    """A moderngl context. Tests share it, so each sets the state that it relies on."""
    try:
        import moderngl

        context = moderngl.create_standalone_context(backend="egl", require=330)
    except Exception as error:  # glcontext raises plain Exception
        missing(f"no OpenGL through EGL; install Mesa ({error})")
    yield context
    context.release()


@pytest.fixture(params=_core.TIERS)
def tier(request):
    """Runs the test once on each SIMD tier that this machine has."""
    before = _core.settings()[0]
    _core.set_tier(request.param)
    yield request.param
    _core.set_tier(before)
