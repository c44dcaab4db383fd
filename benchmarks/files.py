"""Loading meshes and images, and what a sweep adds to its renders."""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import tinyobjloader
import trimesh
from timing import race, report

import lightlab as ll
from lightlab.base.images import save_image
from lightlab.scene.surfaces import grid


def scan():
    """100,000 triangles on a lumpy ball, in no order, as a scanner leaves them."""
    turn, rise = np.meshgrid(np.linspace(0, 2 * np.pi, 251), np.linspace(-1.5, 1.5, 201))
    ball = np.dstack([np.cos(rise) * np.sin(turn), np.sin(rise), np.cos(rise) * np.cos(turn)])
    mesh = grid(ball * (1 + 0.1 * np.sin(9 * turn) * np.cos(11 * rise))[..., None], ball)
    faces = np.random.default_rng(0).permutation(mesh.faces)
    return ll.Mesh(mesh.positions, faces, uvs=mesh.uvs)


def write_obj(path, mesh, whole):
    """Positions alone, or `whole`, with uvs and normals."""
    with path.open("w") as file:
        np.savetxt(file, mesh.positions, "v %f %f %f")
        if whole:
            np.savetxt(file, mesh.uvs, "vt %f %f")
            np.savetxt(file, mesh.normals, "vn %f %f %f")
        corner = " %d/%d/%d" if whole else " %d"
        np.savetxt(file, mesh.faces.repeat(3 if whole else 1, 1) + 1, "f" + corner * 3)
    return path


def write_fbx(path, mesh):
    indices = mesh.faces ^ (0, 0, -1)  # A complement ends a polygon.
    positions, corners = (",".join(map(str, one.flat)) for one in (mesh.positions, indices))
    path.write_text(
        f"""; FBX 7.4.0 project file
Objects: {{
 Geometry: 1, "Geometry::scan", "Mesh" {{
  Vertices: *{mesh.positions.size} {{ a: {positions} }}
  PolygonVertexIndex: *{indices.size} {{ a: {corners} }} }}
 Model: 2, "Model::scan", "Mesh" {{ }} }}
Connections: {{
 C: "OO",2,0
 C: "OO",1,2 }}
"""
    )
    return path


def with_tinyobjloader(path):
    reader, settings = tinyobjloader.ObjReader(), tinyobjloader.ObjReaderConfig()
    settings.triangulate = False
    reader.ParseFromFile(str(path), settings)
    return reader.GetAttrib().numpy_vertices(), reader.GetShapes()[0].mesh.numpy_indices()


def meshes(folder):
    mesh = scan()
    for name, whole in ("bare", False), ("uvs, normals", True):
        path = write_obj(folder / "scan.obj", mesh, whole)
        ours, parser, other = race(
            lambda _, path=path: ll.render(ll.load(path)),
            lambda _, path=path: with_tinyobjloader(path),
            lambda _, path=path: trimesh.load(path, process=False),
            rounds=5,
        )
        report(f"100k OBJ ({name}) loaded and drawn", ours, parser, "tinyobj")
        report("  the same, against loading alone", ours, other, "trimesh")
    for kind in "ply", "stl", "glb":
        trimesh.Trimesh(mesh.positions, mesh.faces).export(path := folder / f"scan.{kind}")
        times = race(
            lambda _, path=path: ll.load(path),
            lambda _, path=path: trimesh.load(path, process=False),
            rounds=3,
        )
        report(f"100k {kind.upper()} loaded, with normals made", *times, "trimesh")
    path = write_fbx(folder / "scan.fbx", mesh)
    report("100k text FBX loaded, with normals made", *race(lambda _: ll.load(path), rounds=2))


def images(folder):
    frame = ll.render(ll.Scene(ll.meshes.showpiece(), ambient=ll.Environment(ll.sky())), 1024)
    for kind in "png", "jpg", "exr":
        path, pixels = folder / f"frame.{kind}", frame.color if kind == "exr" else frame.image()
        saving, loading = race(
            lambda _, path=path, pixels=pixels: save_image(path, pixels),
            lambda _, path=path: ll.load_image(path),
            rounds=2,
        )
        report(f"1024² {kind.upper()} saved", saving)
        report(f"1024² {kind.upper()} loaded", loading)


def sweeps(folder):
    mesh, levels = ll.meshes.showpiece(), np.linspace(0.1, 1, 200)
    scene = ll.Scene(ll.Object(mesh, ll.models.ggx))
    options = {"roughness": levels, "size": 256, "dtype": np.uint8, "progress": False}

    def by_hand(_):
        renderer = ll.Renderer(256, dtype=np.uint8)
        looks = (ll.models.ggx(roughness=level) for level in levels)
        return np.array([renderer.render(ll.Scene(ll.Object(mesh, one))).color for one in looks])

    def stored(name, **more):
        return ll.sweep(scene, folder=folder / name, **options, **more)

    with ProcessPoolExecutor() as pool:
        in_memory, loop, here, pooled, resumed = race(
            lambda _: ll.sweep(scene, **options),
            by_hand,
            lambda turn: stored(f"here {turn}"),
            lambda turn: stored(f"pool {turn}", executor=pool),
            lambda _: stored("here 0"),
            rounds=2,
        )
    report("sweep of 256², a frame", in_memory / len(levels), loop / len(levels), "a loop")
    report("  into a folder", here / len(levels))
    report("  into a folder, on a process pool", pooled / len(levels))
    report("  found to be done already", resumed / len(levels))


def main():
    with tempfile.TemporaryDirectory() as folder:
        for part in meshes, images, sweeps:
            part(Path(folder))


if __name__ == "__main__":
    main()
