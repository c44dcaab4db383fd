"""STL, through trimesh."""

import io
import re

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, polygons
from lightlab.files.source import Part, Source, as_utf8


def read(source: Source) -> list[Part]:
    """One part. The file's face normals add nothing to its winding, and are often wrong."""
    library = optional.require("trimesh.exchange.stl", "Reading STL")
    source.up = "z"  # As in CAD and 3D printing.
    # A binary file's header may begin with "solid" too, so its length decides.
    data = source.data
    if data[80:84] == bytes(4) and len(data) % 50 == 34:  # Written as a stream, with no count.
        data = data[:80] + ((len(data) - 84) // 50).to_bytes(4, "little") + data[84:]
    length = 84 + 50 * int.from_bytes(data[80:84], "little")
    if (len(data) >= length and b"\0" in data[80:84]) or len(data) == length:
        loaded = library.load_stl_binary(io.BytesIO(data[:length]))
    else:
        text = as_utf8(data).decode("ascii", "ignore").lower().replace("\r", "\n")
        # The library would take a word in a solid's name for a keyword.
        text = re.sub(r"solid(?![^\n]*endfacet)[^\n]*", "solid", text)
        if "," in text and text.lstrip().startswith("solid\n") and text.rstrip().endswith("solid"):
            raise ValueError("its numbers must have decimal points, not commas")
        if text.rfind("endsolid") <= text.rfind("vertex"):
            raise ValueError("it is cut short, or is not STL")
        loaded = library.load_stl_ascii(io.StringIO(text))
    solids = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    corners = np.concatenate([np.empty((0, 3), np.float32), *(one["vertices"] for one in solids)])
    mesh = polygons.from_corners(source.near_origin(corners))
    mesh = mesh.with_normals(crease_angle=source.crease_angle)
    return [Part(mesh, materials.plain(mesh))]
