"""STL, through trimesh."""

import io

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, polygons
from lightlab.files.source import Part, Source, as_utf8


def read(source: Source) -> list[Part]:
    """One part. The file's face normals add nothing to its winding, and are often wrong."""
    library = optional.require("trimesh.exchange.stl", "Reading STL")
    source.up = "z"  # As in CAD and 3D printing.
    # A binary file's header may begin with "solid" too, so its length decides.
    length = 84 + 50 * int.from_bytes(source.data[80:84], "little")
    if (len(source.data) >= length and b"\0" in source.data[80:84]) or len(source.data) == length:
        loaded = library.load_stl_binary(io.BytesIO(source.data[:length]))
    else:
        text = as_utf8(source.data).decode("ascii", "ignore").lower().replace("\r", "\n")
        if text.rfind("endsolid") <= text.rfind("vertex"):
            raise ValueError("it is cut short, or is not STL")
        loaded = library.load_stl_ascii(io.StringIO(text))
    solids = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    corners = np.concatenate([np.empty((0, 3), np.float32), *(one["vertices"] for one in solids)])
    mesh = polygons.from_corners(corners).with_normals(crease_angle=source.crease_angle)
    return [Part(mesh, materials.plain(mesh))]
