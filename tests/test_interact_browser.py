"""ll.interact in a real JupyterLab on loopback, driven through a headless Chromium."""

import base64
import contextlib
import io
import json
import os
import secrets
import subprocess
import sys
import time

import numpy as np
import pytest
from conftest import missing
from PIL import Image

pytestmark = pytest.mark.slow

PATIENCE = 60  # seconds, for a machine that is busy with other things
CELLS = [
    """import lightlab as ll
viewer = ll.interact(ll.models.blinn_phong(specular=0.5))
viewer""",
    """@ll.model
def fussy(s, light, *, tint="#ff8040", bands=ll.param(3, 1, 8), broken=False):
    if broken:
        raise ValueError("<b>no good</b>")
    return tint * light.color * (ll.saturate(light.n_dot_l) * bands // 1 + 0.5) / bands

teal = ll.Material(ll.models.ggx, albedo="teal")
ll.interact(ll.models.half_lambert, {"<img src=x>": fussy}, teal)""",
    'print("gloss is", round(viewer.model.parameters["gloss"]))',
]


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.1)
    return found


@contextlib.contextmanager
def jupyter_lab(folder):
    """The address of a notebook, on a server that keeps all its files in `folder`."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [blank | {"id": f"cell{i}", "source": code} for i, code in enumerate(CELLS)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    (folder / "live.ipynb").write_text(json.dumps(notebook))
    token = secrets.token_hex(16)
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        # Nothing here may look for news, updates or extensions on the internet.
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | dict.fromkeys(homes, str(folder / "home")) | {"JUPYTER_TOKEN": token}
    log = folder / "server.log"
    with log.open("w") as stream:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=stream, stderr=stream
        )

    def port():
        assert server.poll() is None, log.read_text()
        for path in folder.glob("home/jpserver-*.json"):
            with contextlib.suppress(json.JSONDecodeError):
                return json.loads(path.read_text())["port"]

    try:
        yield f"http://127.0.0.1:{until(port, 'the server')}/doc/tree/live.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(PATIENCE)


@pytest.fixture
def page(need_tool, tmp_path):
    browser_path = need_tool("chromium", "chromium-browser", "google-chrome")
    try:
        import jupyterlab  # noqa: F401
        from playwright.sync_api import sync_playwright
    except ImportError as error:
        missing(f"{error.name} is not installed")
    with jupyter_lab(tmp_path) as address, sync_playwright() as playwright:
        shown = opened(playwright, browser_path, address)
        yield shown
        shown.screenshot(path=tmp_path / "last.png")


def opened(playwright, browser_path, address):
    """A page on the notebook, once its kernel is ready."""
    browser = playwright.chromium.launch(executable_path=browser_path)
    page = browser.new_page(viewport={"width": 1280, "height": 1900})
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    return page


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)


def decoded(text):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB"), float)


def pixels(canvas):
    return decoded(canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2])


def changes(canvas, action, what):
    """Does `action`, and waits for the picture to change by more than compression could."""
    before = pixels(canvas)
    action()
    until(lambda: (abs(pixels(canvas) - before) > 25).mean() > 0.003, f"a new picture after {what}")
    canvas.page.wait_for_timeout(800)


def drag(element, right, down=0, *, key=None):
    page, box = element.page, element.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    if key:
        page.keyboard.down(key)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=6)
    page.mouse.up()
    if key:
        page.keyboard.up(key)


def test_sliders_drags_and_the_saved_still(page, tmp_path):
    command(page, "notebook:run-all-cells")
    first, second, third = (page.locator(".jp-CodeCell").nth(index) for index in range(3))
    canvas, curve = first.locator("canvas"), first.locator(".lightlab-chart path")
    until(lambda: pixels(canvas).std() > 20, "the first picture")
    assert not first.locator("img").is_visible()

    page.wait_for_timeout(1000)
    assert first.locator("figcaption").inner_text() == "blinn_phong(specular=0.5)"

    shape = curve.get_attribute("d")
    gloss = first.locator(".widget-slider", has_text="gloss").locator(".noUi-handle")
    changes(canvas, lambda: drag(gloss, 200), "the slider")
    until(lambda: "gloss=1024" in first.locator("figcaption").inner_text(), "the caption")
    until(lambda: curve.get_attribute("d") != shape, "the curve")

    changes(canvas, lambda: drag(canvas, 60, 20), "orbiting")
    changes(canvas, lambda: page.mouse.wheel(0, -200), "zooming")
    changes(canvas, lambda: drag(canvas, 40, key="Alt"), "panning")
    changes(canvas, canvas.dblclick, "resetting the camera")
    outline = (pixels(canvas)[:256] != pixels(canvas)[0, 0]).any(-1)
    changes(canvas, lambda: drag(canvas, 240, key="Shift"), "moving the light")
    lit = pixels(canvas)[:256].mean(-1) * outline
    assert lit[:, 256:].sum() > lit[:, :256].sum()

    # Several subjects; text stays text; an error is shown, and passes.
    assert second.locator("figcaption").nth(1).inner_text() == "<img src=x>"
    assert second.locator(".lightlab-chart path").count() == 3
    second.get_by_label("broken").check()
    until(lambda: "<b>no good</b>" in second.locator(".lightlab-error").inner_text(), "the error")
    second.get_by_label("broken").uncheck()
    until(lambda: not second.locator(".lightlab-error").inner_text(), "the error to go")

    third.locator(".cm-content").click()
    command(page, "notebook:run-cell")
    third.get_by_text("gloss is 1024").wait_for()
    page.screenshot(path=tmp_path / "live.png")

    def saved_still_is_the_picture():
        command(page, "docmanager:save")
        outputs = json.loads((tmp_path / "live.ipynb").read_text())["cells"][0]["outputs"]
        still = decoded("".join(outputs[-1]["data"]["image/png"]))
        gap = (still.shape[1] - 512) // 2
        return np.array_equal(still[gap : gap + 512, gap:-gap], pixels(canvas))

    until(saved_still_is_the_picture, "the still")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    command(page, "docmanager:save")
    page.reload()
    first.locator("img").wait_for(state="visible")
