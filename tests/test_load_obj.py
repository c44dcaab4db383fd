import sys
import unicodedata

import numpy as np
import pytest
from file_checks import ELL, QUARTERS, areas, face_on, png, written
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll

OBJ = """mtllib tile.mtl
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
vn 0 0 1
usemtl paint
f 1/1/1 2/2/1 3/3/1 4/4/1
"""
MTL = "newmtl other\nKd 0 0 0\nnewmtl paint\nKd 1 1 1\nmap_Kd maps/tile.png\n"
ROOF = "v 0 0 0\nv 0 1 0\nv 1 0 -{0}\nv -1 0 -{0}\n{1}f 1 3 2\n{2}f 1 2 4\n"


def tile(
    folder, obj=OBJ, mtl=MTL, names=("tile.obj", "tile.mtl", "maps/tile.png"), pixels=QUARTERS
):
    written(folder, names[1], mtl)
    written(folder, names[2], png(pixels))
    return ll.load(written(folder, names[0], obj))


SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "tabs": lambda text: text.replace(" ", " \t").replace("\n", "  \n\n\t").encode(),
    "no last newline": lambda text: text.strip().encode(),
    "comments": lambda text: text.replace("\n", " # café\n# usemtl other\n").encode("cp1252"),
    "continued": lambda text: text.replace(" 3/", " \\\n3/").encode(),
    "negative": lambda text: text.replace("3/3/1 4/4/1", "-2/-2/-1 -1/-1/-1").encode(),
    "spaced material": lambda text: text.replace("paint", "other Material #25").encode(),
    "backslashes": lambda text: text.replace("maps/", ".\\maps\\").encode(),
    "another computer": lambda text: text.replace("maps/", "C:\\My Art\\maps\\").encode(),
    "letter case": lambda text: text.replace("tile.", "TILE.").replace("maps", "Maps").encode(),
    "renamed": lambda text: text.replace("tile.mtl", "untitled.mtl").encode(),
    "options last": lambda text: text.replace(".png", ".png -s 1 1 -clamp on").encode(),
    "cr, then lf": lambda text: (text.replace("\n", "\r") + "\n").encode(),
    "joined": lambda text: text.replace("v 1 1", "\ufeffv 1 1").encode(),
    "upper keywords": lambda text: text.replace("usemtl", "USEMTL").encode(),
    "material's case": lambda text: text.replace("usemtl paint", "usemtl Paint").encode(),
    "two encodings": lambda text: text.replace("paint", "é").encode(
        "cp1252" if "newmtl" in text else "utf-8"
    ),
    "no mtllib": lambda text: text.replace("mtllib tile.mtl", "").encode(),
    "escaped": lambda text: text.replace("tile.png", "t%69le.png").encode(),
    "map options": lambda text: text.replace("map_Kd", "map_Kd -blendu on -s 1 1 1").encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_leave_them_load_like_clean_ones(way, tmp_path):
    scene = tile(tmp_path, SAVED_AS[way](OBJ), SAVED_AS[way](MTL))
    assert_allclose(face_on(scene), QUARTERS / 255, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "encoding"), [("mon modèle", "utf-8"), ("mon modèle", "cp1252"), ("模型 1", "gbk")]
)
def test_names_may_hold_spaces_and_any_letters(name, encoding, tmp_path):
    stored = unicodedata.normalize("NFD", name)
    obj, mtl = (text.replace("tile", name).encode(encoding) for text in (OBJ, MTL))
    scene = tile(tmp_path, obj, mtl, ("A É.OBJ", f"{stored}.MTL", f"maps/{stored}.PNG"))
    assert_allclose(face_on(scene), QUARTERS / 255, atol=1e-3)


@pytest.mark.parametrize(
    ("statement", "stored"),
    [
        ("-bm 1 01 oak.png", "model/01 oak.png"),
        ("oak #b.png", "model/oak #b.png"),
        ("oak -s.png # -s 2 2", "model/oak -s.png"),
        (r"..\art\oak.png", "art/oak.png"),
        (r"D:\art\oak.png", "Textures/oak.png"),
    ],
)
def test_awkward_texture_names_are_found(statement, stored, tmp_path):
    mtl = MTL.replace("maps/tile.png", statement)
    scene = tile(tmp_path, OBJ, mtl, ("model/a.obj", "model/tile.mtl", stored))
    assert_allclose(face_on(scene), QUARTERS / 255, atol=1e-3)


def test_each_of_several_material_files_is_read_or_named(tmp_path):
    with pytest.warns(UserWarning, match=r"gone\.mtl"):
        scene = tile(tmp_path, OBJ.replace("tile.mtl", '"gone.mtl" "tile.mtl"'))
    assert_allclose(face_on(scene), QUARTERS / 255, atol=1e-3)


def test_cyan_is_a_colour_and_a_fourth_number_is_not(tmp_path):
    text = "v 0 0 0 {0}\nv 1 0 0 {0}\nv 0 1 0 {0}\nf 1 2 3\n"
    cyan = ll.load_mesh(written(tmp_path, "a.obj", text.format("0 1 1")))
    assert_allclose(cyan.colors, [(0, 1, 1, 1)] * 3)
    assert ll.load_mesh(written(tmp_path, "a.obj", text.format(0.5))).colors is None


@pytest.mark.parametrize("name", ["gone.png", "http://127.0.0.1/maps/tile.png", "tile.mtl"])
def test_a_missing_or_damaged_texture_warns_by_name(name, tmp_path):
    with pytest.warns(UserWarning, match=name) as caught:
        scene = tile(tmp_path, mtl=f"newmtl paint\nKd 0.5 0.25 1\nmap_Kd {name}\n")
    assert caught[0].filename == __file__
    assert_allclose(face_on(scene)[0, 0], (0.5, 0.25, 1), atol=1e-6)


def test_a_missing_material_file_warns_and_leaves_two_grey_sides(tmp_path):
    with pytest.warns(UserWarning, match=r"tile\.mtl"):
        scene = ll.load(written(tmp_path, "a.obj", OBJ))
    assert_allclose([face_on(scene, 1), face_on(scene, -1)], 0.8, atol=1e-6)


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("Kd 0.5 0.5 0.5\nKe 0.25 0 0", (0.75, 0.5, 0.5)),
        ("Kd 0.5\nKs 0 0.25 0\nNs 50", (0.5, 0.75, 0.5)),
        ("Kd 0.5\nKs 1 1 1\nNs 50\nillum 1", 0.5),
        ("Kd 1 1 1\nd 0.25", 0.25),
        ("Kd 1 1 1\nTr 0.25", 0.75),
        ("Kd 0,5 0,5 0,5", 0.5),
        ("Kd 1 1 1\nPr 1\nPm 1", 0.25),
        ("map_Kd -o 0.5 0.5 maps/tile.png", 1),
        ("Kd 1 1 1\nmap_d maps/tile.png", 1),
    ],
)
def test_materials(statements, expected, tmp_path):
    scene = tile(tmp_path, mtl="newmtl paint\n" + statements)
    assert_allclose(face_on(scene)[0, 0], expected, atol=1e-3)


def test_a_bump_counts_only_if_it_is_a_normal_map(tmp_path):
    mtl = "newmtl paint\nKd 1 1 1\nmap_Bump -bm 1.0 maps/tile.png"
    assert_allclose(
        face_on(tile(tmp_path, mtl=mtl, pixels=[[(204, 128, 230), (51, 128, 230)]])), 0.8, atol=0.01
    )
    assert_allclose(face_on(tile(tmp_path, mtl=mtl, pixels=[[(50, 50, 50)]])), 1, atol=1e-6)


def test_another_model_keeps_the_textures(tmp_path):
    scene = tile(tmp_path).with_model(ll.models.half_lambert(scale=0, bias=0.5))
    assert_allclose(face_on(scene), QUARTERS / 510, atol=1e-3)


def test_negative_indices_count_back_from_each_face(tmp_path):
    text = "".join(f"v 0 0 {z}\nv 1 0 {z}\nv 0 1 {z}\nf -3 -2 -1\n" for z in range(3))
    mesh = ll.load_mesh(written(tmp_path, "a.obj", text))
    assert_array_equal(mesh.positions[mesh.faces][:, :, 2].T, [[0, 1, 2]] * 3)


def test_polygons_of_any_shape_are_covered_exactly(tmp_path):
    rng, text, total = np.random.default_rng(1), "", 0
    for corners in [3, 4, 4, 4, 4, 5, 9, 300] * 4:
        angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
        star = np.exp(1j * angles) * rng.uniform(0.2, 1, corners)
        star[rng.integers(4) % corners] *= -0.1 if corners == 4 else 1  # A dart.
        total += (star.conj() * np.roll(star, -1)).imag.sum() / 2
        text += "".join(f"v {point.real} {point.imag} 0\n" for point in star)
        text += f"f {' '.join(map(str, range(-corners, 0)))}\n"
    found = areas(ll.load_mesh(written(tmp_path, "a.obj", text)))
    assert found.min() >= 0
    assert found.sum() == pytest.approx(total, rel=1e-5)


@pytest.mark.parametrize(
    ("slope", "groups", "options", "smooth"),
    [
        (0.2, ("", ""), {}, True),
        (1, ("", ""), {}, False),
        (1, ("", ""), {"crease_angle": 100}, True),
        (0.2, ("s 1\n", "s 2\n"), {}, False),
    ],
)
def test_missing_normals_are_made(slope, groups, options, smooth, tmp_path):
    mesh = ll.load_mesh(written(tmp_path, "a.obj", ROOF.format(slope, *groups)), **options)
    on_ridge = mesh.normals[mesh.faces][:, 0]
    side = np.array([0 if smooth else slope, 0, 1])
    assert_allclose(on_ridge, side * [(1, 1, 1), (-1, 1, 1)] / np.linalg.norm(side), atol=1e-6)


def test_authored_normals_seams_and_colours_are_kept(tmp_path):
    text = (
        "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1\nv 0 1 0 1 1 1\nvt 0 0\nvt 0.5 1\n"
        "vn 0.6 0 0.8\nvn 0 0.6 0.8\nf 1/1/1 2/1/1 3/1/1\nf 1/2/2 3/2/2 4/2/2\nf 1 2 4\n"
    )
    mesh = ll.load_mesh(written(tmp_path, "a.obj", text))
    first = mesh.faces[:, 0]
    assert_allclose(mesh.normals[first], [(0.6, 0, 0.8), (0, 0.6, 0.8), (0, 0, 1)], atol=1e-6)
    assert_array_equal(mesh.uvs[first], [(0, 0), (0.5, 1), (0, 0)])
    assert_allclose(mesh.colors[mesh.faces[0], :3], np.eye(3), atol=1e-6)


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e7, 0), (1, 1e4), (0.1, 5e6)])
def test_any_units_are_framed_and_lit_alike(scale, offset, tmp_path):
    def picture(points):
        text = "".join(f"v {x} {y} {z}\n" for x, y, z in points.tolist()) + "f 1 2 3 4 5 6\n"
        return ll.render(ll.load(written(tmp_path, "a.obj", text)), 32).color

    assert picture(ELL)[..., 0].mean() > 0.15
    assert np.abs(picture(ELL.astype(float) * scale + offset) - picture(ELL)).mean() < 1e-3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("v 0 0 0\n", "no triangles"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("\n<!DOCTYPE html>", "web page"),
        (OBJ.replace("v 1 1", "v 1 \N{MINUS SIGN}1"), "plain and finite"),
        (OBJ.replace("v 1 1", "v 1 *****"), r"v 1 \*"),
        (OBJ.replace("v 1 1", "v 1.0D+01 1"), "1.0D"),
        (OBJ.replace(" 4/4", "\N{NO-BREAK SPACE}4/4"), "f 1/1/1"),
        (OBJ[:40], "cut short"),
        (OBJ[:-4], "cut short"),
        ("v 0 0 0\nf 1 2 3\n", "vertex beyond"),
        (OBJ.replace("4/4/1", "4/9/1"), "texture coordinate beyond"),
        (OBJ.replace("4/4/1", "0/4/1"), "line 12"),
        (OBJ.replace("v 1 1", "v 1,5 1"), "commas"),
        (OBJ.replace("v 1 1", "v nan 1"), "nan"),
        (OBJ.replace("v 1 1", "v -1.#IND 1"), "IND"),
    ],
)
def test_a_damaged_file_gets_its_name_and_the_cause(text, cause, tmp_path):
    with pytest.raises(ValueError, match=rf"broken\.obj.*{cause}"):
        ll.load_mesh(written(tmp_path, "broken.obj", text))


def test_what_cannot_be_opened_says_why(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match=r"gone\.obj"):
        ll.load(tmp_path / "gone.obj")
    with pytest.raises(ValueError, match=r"a\.blend.*\.obj, \.ply"):
        ll.load(tmp_path / "a.blend")
    with pytest.raises(ValueError, match="download it first"):
        ll.load("http://127.0.0.1/a.obj")
    monkeypatch.setitem(sys.modules, "tinyobjloader", None)
    with pytest.raises(ImportError, match="pip install --pre tinyobjloader"):
        ll.load(written(tmp_path, "a.obj", OBJ))
