"""Runs the given notebooks and stores their outputs, with large pictures as JPEG to stay small."""

import base64
import io
import sys

import nbformat
from nbclient import NotebookClient
from PIL import Image

LARGEST_PNG = 40_000  # characters of base64


def shrink(data):
    if len(data.get("image/png", "")) > LARGEST_PNG:
        image, stream = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))), io.BytesIO()
        image.convert("RGB").save(stream, "JPEG", quality=88, subsampling=0, optimize=True)
        if len(jpeg := base64.b64encode(stream.getvalue()).decode()) < len(data["image/png"]):
            del data["image/png"]
            data["image/jpeg"] = jpeg


def main(paths):
    for path in paths:
        notebook = nbformat.read(path, 4)
        NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
        for cell in notebook.cells:
            for output in cell.get("outputs", ()):
                shrink(output.get("data", {}))
        nbformat.write(notebook, path)


if __name__ == "__main__":
    main(sys.argv[1:])
