"""PLY, STL and FBX files, and trimesh's meshes."""

import struct
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import trimesh
from file_checks import ELL, QUARTERS, areas, face_on, png, written
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll

FORMATS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
BOX = trimesh.creation.box((1, 2, 3))


def ply(form, properties, vertices, faces, face_properties="", comment="made for a test"):
    """`faces` are pairs of a struct format and its values."""
    header = f"ply\nformat {form} 1.0\ncomment {comment}\nelement vertex {len(vertices)}\n"
    header += "".join(f"property {one}\n" for one in properties)
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\n"
    codes = "".join("f" if one.startswith("float") else "B" for one in properties)
    rows = [*((codes, vertex) for vertex in vertices), *faces]
    body = (
        struct.pack(FORMATS[form] + codes, *row)
        if FORMATS[form]
        else f"{' '.join(map(str, row))}\n".encode()
        for codes, row in rows
    )
    return f"{header}{face_properties}end_header\n".encode() + b"".join(body)


XYZ = ["float x", "float y", "float z"]
RGB = ["uchar red", "uchar green", "uchar blue"]
MIXED = [("B6i", (6, 0, 1, 2, 3, 4, 5)), ("B3i", (3, 0, 2, 1)), ("B4i", (4, 1, 4, 5, 0))]


@pytest.mark.parametrize("form", FORMATS)
def test_ply_keeps_polygons_normals_uvs_and_colours(form, tmp_path):
    properties = [*XYZ, "float nx", "float ny", "float nz", "float s", "float t", *RGB]
    vertices = [(x, y, z, 0.6, 0, 0.8, x / 2, y / 2, 255, 188, 0) for x, y, z in ELL.tolist()]
    mesh = ll.load_mesh(written(tmp_path, "é a.PLY", ply(form, properties, vertices, MIXED)))
    assert np.abs(areas(mesh)).sum() == 3 + 0.5 + 1.5
    assert areas(mesh).min() >= 0
    assert_allclose(mesh.normals, [(0.6, 0, 0.8)] * 6)
    assert_array_equal(mesh.uvs, mesh.positions[:, :2] / 2)
    assert_allclose(mesh.colors, [(1, 0.503, 0, 1)] * 6, atol=1e-3)


@pytest.mark.parametrize("form", FORMATS)
def test_ply_with_uvs_on_faces_and_a_texture(form, tmp_path):
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    face = "B4iB8f", (4, 0, 1, 2, 3, 8, 0, 0, 1, 0, 1, 1, 0, 1)
    data = ply(
        form, XYZ, square, [face], "property list uchar float texcoord\n", "TextureFile a b.png"
    )
    written(tmp_path, "a b.png", png(QUARTERS))
    assert_allclose(face_on(ll.load(written(tmp_path, "a.ply", data))), QUARTERS / 255, atol=1e-3)


def test_ply_text_as_windows_saves_it(tmp_path):
    text = ply("ascii", XYZ, ELL.tolist(), MIXED).decode().replace("\n", " \r\n")
    for data in (
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.strip().replace("\n", "").encode(),
    ):
        assert areas(ll.load_mesh(written(tmp_path, "a.ply", data))).sum() == 5


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "ply", "obj", "glb"])
def test_a_box_from_another_program_has_flat_sides(kind, tmp_path):
    mesh = ll.load_mesh(written(tmp_path, f"box.{kind[:3]}", BOX.copy().export(file_type=kind)))
    assert_array_equal(mesh.positions[mesh.faces], BOX.triangles)
    assert_allclose(mesh.normals[mesh.faces], BOX.face_normals[:, None].repeat(3, 1), atol=1e-6)


def test_stl_and_blenders_ply_stand_on_z(tmp_path):
    data = BOX.export(file_type="stl")
    path = written(tmp_path, "a.STL", b"solid, though binary".ljust(80) + data[80:])
    assert_array_equal(ll.load(path).objects[0].corners.max(0), (0.5, 1.5, 1))
    assert_array_equal(ll.load(path, up="y").objects[0].corners.max(0), (0.5, 1, 1.5))
    data = ply("ascii", XYZ, ELL.tolist(), MIXED, comment="Created in Blender version 4.2")
    assert ll.load(written(tmp_path, "a.ply", data)).objects[0].corners[:, 1].max() == 0


SAMPLES = {
    "binary.stl": BOX.export(file_type="stl"),
    "text.stl": BOX.export(file_type="stl_ascii").encode(),
    **{f"{form}.ply": ply(form, XYZ, ELL.tolist(), MIXED) for form in FORMATS},
}


def test_stl_with_no_count_or_with_keywords_in_its_name(tmp_path):
    binary, text = SAMPLES["binary.stl"], SAMPLES["text.stl"]
    for data in (
        binary[:80] + bytes(4) + binary[84:],
        text.replace(b"solid", b"solid vertex normal"),
    ):
        mesh = ll.load_mesh(written(tmp_path, "a.stl", data))
        assert_array_equal(mesh.positions[mesh.faces], BOX.triangles)


@pytest.mark.parametrize("name", ["text.stl", "ascii.ply"])
def test_decimal_commas_are_named(name, tmp_path):
    data = SAMPLES[name].replace(b".", b",").replace(b"ascii 1,0", b"ascii 1.0")
    with pytest.raises(ValueError, match="not commas"):
        ll.load(written(tmp_path, name, data))


@pytest.mark.parametrize("names", ["diffuse_red diffuse_green diffuse_blue", "r g b"])
def test_a_ply_scan_in_map_coordinates_keeps_its_shape_and_colours(names, tmp_path):
    columns = [f"double {axis}" for axis in "xyz"] + [f"uchar {name}" for name in names.split()]
    header = "".join(f"property {column}\n" for column in columns)
    text = (
        f"ply\nformat ascii 1.0\ncomment see end_header\nelement vertex 3\n{header}"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
        "5e6 5e6 0 255 0 0\n5000000.1 5e6 0 255 0 0\n5e6 5000000.1 0 255 0 0\n3 0 1 2\n"
    )
    (scan,) = ll.load(written(tmp_path, "a.ply", text), up="z").objects
    assert_allclose(areas(scan.mesh), 0.005, rtol=1e-5)
    assert_allclose(scan.transform[:3, 3], (5e6, 0, -5e6), atol=1e-6)
    assert_allclose(scan.mesh.colors, [(1, 0, 0, 1)] * 3)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_cut_file_is_refused_and_a_damaged_one_does_no_harm(name, tmp_path):
    data, rng = SAMPLES[name], np.random.default_rng(0)
    for length in [*rng.integers(len(data) - 20, size=15), len(data) - 12]:
        with pytest.raises(ValueError, match=name):
            ll.load(written(tmp_path, name, data[:length]))
    for _ in range(30):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[rng.integers(len(data), size=2)] = rng.integers(256, size=2)
        try:
            mesh = ll.load_mesh(written(tmp_path, name, damaged.tobytes()))
        except ValueError:
            continue
        assert np.isfinite(mesh.normals[mesh.faces]).all()


def test_a_trimesh_goes_where_a_mesh_does(tmp_path):
    loaded = ll.load_mesh(written(tmp_path, "a.stl", SAMPLES["binary.stl"]))
    assert_allclose(ll.render(ll.Object(BOX.copy()), 16), ll.render(loaded, 16), atol=1e-6)


# A square of 100 cm with Z up, standing in the XZ plane and mirrored by its node.
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXHeaderVersion: 1003
  FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "", 2
  P: "UpAxisSign", "int", "Integer", "", 1
  P: "FrontAxis", "int", "Integer", "", 1
  P: "FrontAxisSign", "int", "Integer", "", -1
  P: "CoordAxis", "int", "Integer", "", 0
  P: "CoordAxisSign", "int", "Integer", "", 1
  P: "UnitScaleFactor", "double", "Number", "", 1 } }
Objects: {
  Geometry: 1, "Geometry::tile", "Mesh" {
    Vertices: *12 { a: 0,0,0, 100,0,0, 100,0,100, 0,0,100 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    LayerElementUV: 0 {
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *8 { a: 0,0, 1,0, 1,1, 0,1 } } }
  Material: 2, "Material::paint", "" { ShadingModel: "lambert" }
  Texture: 3, "Texture::tile", "" { RelativeFilename: "..\\art\\Tile.png" }
  NODES
}
Connections: {
  C: "OP",3,2, "DiffuseColor"
  LINKS
}
"""
NODE = """Model: {0}, "Model::tile", "Mesh" {{ Properties70: {{
    P: "Lcl Translation", "Lcl Translation", "", "A", 100,0,0
    P: "Lcl Scaling", "Lcl Scaling", "", "A", -1,1,1 }} }}
"""


@pytest.mark.skipif(
    sys.version_info < (3, 15) or bool(find_spec("ufbx")), reason="ufbx has a build here"
)
def test_fbx_says_which_python_reads_it(tmp_path):
    with pytest.raises(ImportError, match=r"ufbx.*Python 3\.14"):
        ll.load(written(tmp_path, "a.fbx", FBX))


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="ufbx has no build for this Python")
def test_fbx_comes_upright_in_metres_with_its_textures_and_instances(tmp_path):
    nodes = range(10, 310)
    links = "".join(f'C: "OO",{n},0\nC: "OO",1,{n}\nC: "OO",2,{n}\n' for n in nodes)
    text = FBX.replace("NODES", "".join(map(NODE.format, nodes))).replace("LINKS", links)
    written(tmp_path, "tile.png", png(QUARTERS))
    scene = ll.load(written(tmp_path, "é.FBX", text))
    assert len(scene.objects) == 300
    assert len({item.mesh for item in scene.objects}) == 1
    assert_allclose(face_on(scene), QUARTERS[:, ::-1] / 255, atol=1e-3)
    with pytest.raises(ValueError, match=r"cut\.fbx.*cut short"):
        ll.load(written(tmp_path, "cut.fbx", text[: text.index("PolygonVertexIndex")]))
