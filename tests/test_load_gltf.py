import base64
import json
import struct

import numpy as np
import pytest
from file_checks import QUARTERS, albedo, areas, face_on, png, written
from numpy.testing import assert_allclose

import lightlab as ll

SQUARE = np.float32([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
UVS = np.float32([(0, 1), (1, 1), (1, 0), (0, 0)])
COLORS = QUARTERS / 255
MAP = {"index": 0}


class Asset:
    """A textured unit square, which tests change."""

    def __init__(self, pixels=QUARTERS):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}
        self.attributes = {"POSITION": self.add(SQUARE), "TEXCOORD_0": self.add(UVS)}
        indices = self.add(np.uint16([0, 1, 2, 0, 2, 3])[:, None])
        self.primitive = {"attributes": self.attributes, "indices": indices, "material": 0}
        self.surface = {"baseColorTexture": dict(MAP)}
        self.material = {"pbrMetallicRoughness": self.surface}
        self.node, self.sampler, self.image = (
            {"mesh": 0},
            {},
            {"bufferView": self.view(png(pixels))},
        )
        self.json |= {
            "scenes": [{"nodes": [0]}],
            "nodes": [self.node],
            "meshes": [{"primitives": [self.primitive]}],
            "materials": [self.material],
            "textures": [{"source": 0, "sampler": 0}],
            "samplers": [self.sampler],
            "images": [self.image],
        }

    def view(self, data, **more):
        views = self.json["bufferViews"]
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + bytes(-len(data) % 4)
        return len(views) - 1

    def add(self, rows, **more):
        kind = {"uint8": 5121, "uint16": 5123, "float32": 5126}[rows.dtype.name]
        width = {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")
        accessor = {"bufferView": self.view(rows.tobytes()), "componentType": kind, "type": width}
        self.json["accessors"].append(accessor | {"count": len(rows)} | more)
        return len(self.json["accessors"]) - 1

    def text(self, **buffer):
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.data), **buffer}]})

    def glb(self):
        text = self.text().encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text + self.data), len(text), b"JSON")
        return header + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data


@pytest.fixture
def load(tmp_path):
    return lambda asset: ll.load(written(tmp_path, "tile.glb", asset.glb()))


def test_all_three_containers_hold_the_same(tmp_path, load):
    asset = Asset()
    scenes = [load(asset)]
    uri = "data:application/octet-stream;base64," + base64.b64encode(asset.data).decode()
    scenes.append(ll.load(written(tmp_path, "a.GLTF", asset.text(uri=uri).encode("utf-8-sig"))))
    written(tmp_path, "é b.bin", asset.data)
    written(tmp_path, "maps/100% a.png", png(QUARTERS))
    asset.json["images"] = [{"uri": "maps\\100% a.png"}]
    scenes.append(ll.load(written(tmp_path, "b.gltf", asset.text(uri="%C3%A9%20b.bin"))))
    for scene in scenes:
        assert_allclose(albedo(scene), COLORS, atol=1e-3)


@pytest.mark.parametrize(
    ("parent", "child", "expected"),
    [
        ({"translation": [1, 0, 0]}, {"scale": [-1, 1, 1]}, COLORS[:, ::-1]),
        (
            {"matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1]},
            {"scale": [1, -1, 1]},
            COLORS[::-1, ::-1],
        ),
        ({"rotation": [0, 0, 0.7071068, 0.7071068]}, {"translation": [0, -1, 0]}, np.rot90(COLORS)),
    ],
)
def test_nodes_nest_and_mirrored_ones_keep_their_front(parent, child, expected, load):
    asset = Asset()
    asset.json["nodes"] = [parent | {"children": [1]}, child | {"mesh": 0}, {"mesh": 0}]
    scene = load(asset)
    assert len(scene.objects) == 1
    assert_allclose(albedo(scene), expected, atol=1e-3)
    assert not albedo(scene, -1).any()


def test_double_sided_materials_show_their_back(load):
    asset = Asset()
    asset.material["doubleSided"] = True
    assert_allclose(albedo(load(asset), -1), COLORS[:, ::-1], atol=1e-3)


@pytest.mark.parametrize(("wrap", "columns"), [(10497, [0, 1]), (33071, [1, 1]), (33648, [1, 0])])
def test_samplers_and_texture_transforms(wrap, columns, load):
    asset = Asset()
    asset.sampler |= {"wrapS": wrap, "magFilter": 9728}
    asset.surface["baseColorTexture"]["extensions"] = {
        "KHR_texture_transform": {"offset": [1, 0.5]}
    }
    assert_allclose(albedo(load(asset)), COLORS[::-1, columns], atol=1e-3)


def test_metal_and_roughness_come_from_blue_and_green_undecoded(load):
    asset = Asset([[(0, 153, 102)]])
    asset.material["pbrMetallicRoughness"] = {
        "baseColorFactor": [1, 0.5, 0.25, 1],
        "metallicFactor": 0.5,
        "metallicRoughnessTexture": MAP,
    }
    asset.material["emissiveFactor"] = [0, 0, 1]
    model, up = ll.models.ggx(roughness=0.6, metallic=0.2), (0, 0, 1)
    expected = model.evaluate(up, up, up, albedo=(1, 0.5, 0.25)) + up
    assert_allclose(face_on(load(asset))[0, 0], expected, rtol=2e-3)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [1, 1]),
        ({"alphaMode": "BLEND"}, [0.2, 0.8]),
        ({"alphaMode": "MASK"}, [0, 1]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.1}, [1, 1]),
    ],
)
def test_alpha_modes(settings, expected, load):
    asset = Asset([[(255, 255, 255, 51), (255, 255, 255, 204)]])
    asset.material |= settings
    assert_allclose(albedo(load(asset))[0, :, 0], expected, atol=2e-3)


@pytest.mark.parametrize(
    ("tangent", "scale", "expected"),
    [
        (None, 1, (0.6, 0.48, 0.64)),
        ((0, 1, 0, -1), 1, (0.48, 0.6, 0.64)),
        (None, 0.5, (0.3, 0.24, 0.64)),
    ],
)
def test_normal_maps_have_green_up_and_follow_given_tangents(tangent, scale, expected, load):
    asset = Asset([[(204, 189, 209)]])
    asset.material["normalTexture"] = MAP | {"scale": scale}
    asset.attributes["NORMAL"] = asset.add(np.float32([(0, 0, 1)] * 4))
    if tangent:
        asset.attributes["TANGENT"] = asset.add(np.float32([tangent] * 4))
    normal = ll.render(load(asset), 9).normal[4, 4]
    assert_allclose(normal, expected / np.linalg.norm(expected), atol=0.01)


def test_vertex_colours_are_linear_and_unlit_materials_can_be_relit(load):
    asset = Asset()
    asset.attributes["COLOR_0"] = asset.add(np.full((4, 4), 51, np.uint8), normalized=True)
    asset.material["extensions"] = {"KHR_materials_unlit": {}}
    assert_allclose(face_on(scene := load(asset)), COLORS * 0.2, atol=1e-3)
    dim = scene.with_model(ll.models.half_lambert(scale=0))
    assert_allclose(face_on(dim), COLORS * 0.1, atol=1e-3)


def test_metal_has_something_to_mirror_that_is_not_the_background(load):
    asset = Asset()
    assert isinstance((scene := load(asset)).ambient, ll.Environment)
    assert scene.background == ll.Scene().background
    asset.surface["metallicFactor"] = 0
    assert load(asset).ambient is ll.Scene().ambient


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans(mode, order, load):
    asset = Asset()
    asset.primitive |= {"mode": mode, "indices": asset.add(np.uint8(order)[:, None])}
    assert_allclose(areas(load(asset).objects[0].mesh), [0.5, 0.5])


def test_interleaved_sparse_morphed_and_skinned_vertices(tmp_path):
    asset = Asset()
    asset.json["accessors"][0] |= {
        "bufferView": asset.view(np.hstack([UVS, SQUARE]).tobytes(), byteStride=20),
        "byteOffset": 8,
        "sparse": {
            "count": 1,
            "indices": {"bufferView": asset.view(b"\2"), "componentType": 5121},
            "values": {"bufferView": asset.view(np.float32([3, 1, 0]).tobytes())},
        },
    }
    asset.primitive["targets"] = [{"POSITION": asset.add(np.float32([(0, 2, 0)] * 4))}]
    asset.attributes["JOINTS_0"] = asset.add(np.zeros((4, 4), np.uint8))
    asset.attributes["WEIGHTS_0"] = asset.add(np.float32([(1, 0, 0, 0)] * 4))
    unbind = asset.add(np.float32(ll.transform(translate=(0, 0, -1)).T).reshape(1, 16))
    asset.json["skins"] = [{"joints": [1], "inverseBindMatrices": unbind}]
    asset.json["nodes"].append({"translation": [0, 0, 5]})
    asset.node |= {"skin": 0, "weights": [0.5], "scale": [9, 9, 9]}
    mesh = ll.load_mesh(written(tmp_path, "a.glb", asset.glb()))
    assert_allclose(mesh.positions, [(0, 1, 4), (1, 1, 4), (3, 2, 4), (0, 2, 4)])


def test_unpadded_data_and_colours_not_marked_normalized(tmp_path):
    data = np.eye(3, dtype="<f4").tobytes() + bytes([51] * 10)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode().rstrip("=")
    rows = {"bufferView": 0, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            rows | {"componentType": 5126},
            rows | {"componentType": 5121, "byteOffset": 36},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}}]}],
        "nodes": [{"mesh": 0}],
    }
    mesh = ll.load_mesh(written(tmp_path, "a.gltf", json.dumps(document)))
    assert_allclose(mesh.colors, [(0.2, 0.2, 0.2, 1)] * 3)


def test_an_image_on_the_web_is_not_fetched(load):
    asset = Asset()
    asset.json["images"] = [{"uri": "http://127.0.0.1/skin.png"}]
    with pytest.warns(UserWarning, match=r"skin\.png is on a network"):
        assert_allclose(albedo(load(asset)), 1, atol=1e-6)


def test_a_buffer_on_the_web_is_refused_though_a_neighbour_has_its_name(tmp_path):
    asset = Asset()
    asset.json["buffers"] = [{"uri": "http://127.0.0.1/tile.bin"}]
    written(tmp_path, "tile.bin", bytes(10_000))
    with pytest.raises(ValueError, match=r"a\.gltf.*tile\.bin is on a network"):
        ll.load(written(tmp_path, "a.gltf", json.dumps(asset.json)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda j: j.update(extensionsRequired=["KHR_draco_mesh_compression"]), "draco"),
        (lambda j: j["asset"].update(version="1.0"), "only glTF 2"),
        (lambda j: j["nodes"][0].update(children=[0]), "own ancestor"),
        (lambda j: j["nodes"][0].update(mesh=7), r"meshes\[7\]"),
        (lambda j: j["accessors"][0].update(count=5), "outside"),
        (lambda j: j["accessors"][0].update(count=2**40), "limit"),
        (lambda j: j["bufferViews"][0].update(byteLength=0), "outside"),
        (lambda j: j.update(meshes=[{}]), "damaged"),
    ],
)
def test_a_damaged_or_unsupported_file_gets_its_name_and_the_cause(change, cause, load):
    change((asset := Asset()).json)
    with pytest.raises(ValueError, match=rf"tile\.glb.*{cause}"):
        load(asset)


def test_a_file_cut_anywhere_is_refused(tmp_path):
    data = Asset().glb()
    for length in range(0, len(data), 37):
        with pytest.raises(ValueError, match=r"a\.glb.*cut short"):
            ll.load(written(tmp_path, "a.glb", data[:length]))
