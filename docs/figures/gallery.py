"""Draws the pictures of docs/gallery.md by running that page's own examples.

Each example that is followed by an image ends in an expression, and that is what is saved.
"""

import ast
import re
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).resolve().parent.parent
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n!\[.*?\]\((.*?)\))?", re.MULTILINE | re.DOTALL)


def main():
    names = {}
    for code, image in EXAMPLE.findall((DOCS / "gallery.md").read_text("utf-8")):
        program = ast.parse(code)
        last = program.body.pop() if image else None
        exec(compile(program, "gallery.md", "exec"), names)
        if last:
            picture = eval(ast.unparse(last), names)
            Image.fromarray(picture.image()[..., :3]).save(DOCS / image, quality=92, subsampling=0)


if __name__ == "__main__":
    main()
