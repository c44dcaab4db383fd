"""Takes the screenshot of docs/interact.md, in the JupyterLab that the browser test starts."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))


def main():
    import test_interact_browser as lab

    with (
        tempfile.TemporaryDirectory() as folder,
        lab.jupyter_lab(Path(folder)) as address,
        sync_playwright() as playwright,
    ):
        page = lab.opened(playwright, shutil.which("chromium"), address)
        lab.command(page, "notebook:run-all-cells")
        page.locator(".lightlab-chart path").first.wait_for()
        page.wait_for_timeout(2000)
        box = page.locator(".jp-OutputArea-output").first.bounding_box() | {"width": 870}
        page.screenshot(path=ROOT / "docs/images/interact.jpg", clip=box, quality=92)


if __name__ == "__main__":
    main()
