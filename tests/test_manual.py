"""The README, the docs and the notebooks run, and every public name is explained."""

import contextlib
import inspect
import re
import sys
import types
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

import lightlab as ll

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@pytest.fixture
def namespace(tmp_path, monkeypatch):
    """The globals of a new main program in an empty folder."""
    main, threads = types.ModuleType("__main__"), ll.info().threads
    monkeypatch.setitem(sys.modules, "__main__", main)
    with contextlib.chdir(tmp_path):
        yield vars(main)
    plt.close("all")
    ll.set_threads(threads)


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@each([page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))])
def test_the_examples_of_a_page_run(path, namespace):
    text = path.read_text("utf-8")
    for example in EXAMPLE.finditer(text):
        lines_before = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_before + example[1], path, "exec"), namespace)


@each(PAGES)
def test_the_links_of_a_page_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text("utf-8"))
    targets = re.findall(r'(?:\]\(|src=")(?!\w+:)([^)#"\s]+)', prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def has_magics(path):
    return any(re.search(r"(?m)^%", cell.source) for cell in code_cells(path))


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@each([path for path in NOTEBOOKS if not has_magics(path)])
def test_a_notebook_runs(path, namespace):
    for number, cell in enumerate(code_cells(path), 1):
        exec(compile(cell.source, f"{path.name}, cell {number}", "exec"), namespace)
        plt.close("all")


# A kernel takes seconds to start, so the quick tests use one only where plain Python will not do.
@pytest.mark.plain_build
@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.name, marks=() if has_magics(path) else pytest.mark.slow)
        for path in NOTEBOOKS
    ],
)
def test_a_notebook_runs_in_a_kernel_without_a_warning(path, tmp_path, monkeypatch):
    from nbclient import NotebookClient

    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, startup_timeout=600).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if "Warning" in output.get("text", "")] == []


@each(NOTEBOOKS)
def test_a_notebook_is_small_and_shows_its_pictures_unexecuted(path):
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    assert path.stat().st_size < 400 * 1024
    assert any(kind.startswith("image/") for output in outputs for kind in output.get("data", ()))
    assert all(output.output_type != "error" for output in outputs)


def public_things(name, thing):
    """A thing, and all that its public attributes lead to within the package."""
    yield name, thing
    if inspect.ismodule(thing):
        own = [
            key
            for key, value in vars(thing).items()
            if getattr(value, "__module__", None) == thing.__name__ and not key.startswith("_")
        ]
        for key in getattr(thing, "__all__", own):
            yield from public_things(f"{name}.{key}", getattr(thing, key))
    elif inspect.isclass(thing):
        for owner in thing.__mro__:
            for key, value in vars(owner).items():
                is_code = inspect.isroutine(value) or isinstance(value, property)
                if owner.__module__.startswith("lightlab") and is_code and not key.startswith("_"):
                    yield f"{name}.{key}", getattr(thing, key)


def test_every_public_name_has_a_docstring():
    things = dict(public_things("ll", ll))
    assert len(things) > 150
    assert [name for name, thing in things.items() if not inspect.getdoc(thing)] == []
