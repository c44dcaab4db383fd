"""Mistakes get an error that names the argument, and nothing crashes the interpreter."""

import contextlib
import inspect
import struct

import numpy as np
import pytest
from core_scenes import BALL, QUAD, SUN, pick

import lightlab as ll
from lightlab import _core
from lightlab.shading.program import NO_BANK, NO_BANKS

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
MISTAKES = {
    "faces": lambda: ll.Mesh(TRIANGLE, [(0, 1, 3)]),
    "positions": lambda: ll.Mesh([(0, 0, np.nan), *TRIANGLE], [(0, 1, 2)]),
    "direction": lambda: ll.DirectionalLight((0, 0, 0)),
    "target": lambda: ll.Camera((1, 2, 3), (1, 2, 3)),
    "spot light's target": lambda: ll.SpotLight((1, 2, 3), (1, 2, 3)),
    "fov": lambda: ll.Camera((0, 0, 1), fov=180),
    "far": lambda: ll.Camera((0, 0, 1), near=2, far=1),
    "size.*0": lambda: ll.render(BALL, (0, 10)),
    "size.*16,?384": lambda: ll.render(BALL, (10**6, 10**6)),
    "samples.*1 or 4": lambda: ll.render(BALL, samples=2),
    "dtype.*float32 or uint8": lambda: ll.render(BALL, dtype=np.float64),
    "scene": lambda: ll.render("ball"),
    "cull.*back": lambda: ll.RenderState(cull="bak"),
    "depth_test.*lequal": lambda: ll.RenderState(depth_test="<="),
    "queue.*geometry": lambda: ll.RenderState(queue="geometri+1"),
    "blend.*srcalpha": lambda: ll.RenderState(blend=("src_alpha_", "one")),
    "color_mask.*rgba": lambda: ll.RenderState(color_mask="xyz"),
    "ref.*255": lambda: ll.Stencil(ref=256),
    "on_pass.*incrwrap": lambda: ll.Stencil(on_pass="increment"),
    "image.*height, width": lambda: ll.Texture(np.zeros((4, 4, 5))),
    "wrap.*mirror": lambda: ll.Texture(np.eye(2), wrap="tile"),
    "faces.*six": lambda: ll.CubeMap([np.eye(2)] * 5),
    "positions must rise": lambda: ll.Ramp([0, 1], positions=[1, 0]),
    "shading.*vertex": lambda: ll.Material(shading="gouraud"),
    "albedo.*ll.Texture": lambda: ll.Material(albedo=np.zeros((4, 4, 3))),
    "@ll.model": lambda: ll.Material(lambda s, light: 1),
    "transform": lambda: ll.Object(BALL, transform=np.full((4, 4), np.inf)),
    "last column": lambda: ll.Object(BALL, transform=ll.transform(translate=(1, 2, 3)).T),
    "falloff.*unity": lambda: ll.PointLight((0, 1, 0), falloff="linear"),
    "lights": lambda: ll.Scene(BALL, lights=[(0, 1, 0)]),
    "emission.*width 2": lambda: ll.render(ll.Object(BALL, ll.Material(emission=lambda s: s.uv))),
    "return": lambda: ll.render(ll.Object(BALL, ll.Material(albedo=lambda s: None))),
    "s.pixel.*displace": lambda: ll.render(
        ll.Object(BALL, ll.Material(displace=lambda s: s.pixel.x))
    ),
    "count": lambda: ll.set_threads(0),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_is_named(words):
    with pytest.raises((TypeError, ValueError), match=words):
        MISTAKES[words]()


ODD = [
    None, True, -1, 0, 1e-320, 1e30, 1e308, 10**400, np.nan, -np.inf, 1j, "", "1", b"x", object(),
    (), (0, 0), (0, 0, 0), (0, 1, 0), (1e308, -1e308, 1e308), (1e-320, 0, 0), (np.nan,) * 3,
    [[1], [1, 2]], ("a", "b", "c"), {"x": 1}, np.zeros((0, 3)), np.zeros((4, 4)), np.eye(4) * 1e300,
    np.diag([0, 0, 0, 1]), np.diag([1e300, 1e300, 1e300, 1]), np.array(None), np.ones(3),
]  # fmt: skip
LAMP = {"shadows": True, "shadow_size": 16}
USES = {
    ll.Camera: ({"position": (0, 0, 3)}, lambda made: ll.Scene(QUAD, camera=made)),
    ll.DirectionalLight: (
        {"direction": (0, 0, 1)} | LAMP,
        lambda made: ll.Scene(QUAD, lights=made),
    ),
    ll.PointLight: ({"position": (0, 0, 1)} | LAMP, lambda made: ll.Scene(QUAD, lights=made)),
    ll.SpotLight: (
        {"position": (0, 0, 1), "target": (0, 0, 0)} | LAMP,
        lambda made: ll.Scene(QUAD, lights=made),
    ),
    ll.Material: ({}, lambda made: ll.Object(QUAD, made)),
    ll.Object: ({"mesh": QUAD}, lambda made: ll.Scene([made, QUAD], lights=SUN.replace(**LAMP))),
    ll.Scene: ({"objects": QUAD}, lambda made: made),
    ll.RenderState: ({}, lambda made: ll.Object(QUAD, ll.Material(state=made))),
    ll.Stencil: ({}, lambda made: ll.Object(QUAD, ll.Material(state=ll.RenderState(stencil=made)))),
    ll.Texture: ({"image": np.eye(2)}, lambda made: ll.Object(QUAD, ll.Material(albedo=made))),
    ll.Ramp: ({"colors": [0, 1]}, lambda made: ll.Object(QUAD, ll.models.ramp(ramp=made))),
}


@pytest.mark.parametrize("kind", USES, ids=lambda kind: kind.__name__)
def test_any_argument_is_drawn_or_refused_cleanly(kind):
    given, use = USES[kind]
    faults = []
    for name in inspect.signature(kind).parameters:
        for value in ODD:
            try:
                ll.render(use(kind(**given | {name: value})), (4, 4))
            except TypeError, ValueError, OSError:
                continue
            except Exception as error:
                faults.append(f"{name}={value!r:.40}: {error!r:.80}")
    assert not faults, "\n".join(faults)


def words(*numbers):
    return struct.pack(f"{len(numbers)}I", *numbers)


NEGATE, RAMP = _core.OPCODES["neg"][0], _core.OPCODES["ramp"][0]


@pytest.mark.parametrize(
    ("body", "outputs"),
    [
        (words(len(_core.OPCODES), 0, 1, 0), words(0)),
        (words(NEGATE, 0, 1), words(0)),
        (words(NEGATE, 0, 1, 1), words(0)),
        (words(NEGATE, 0, 2, 0), words(0)),
        (words(NEGATE, 0, 2**32 - 1, 0), words(0)),
        (words(NEGATE, 0, 1, 0), words(2)),
    ],
    ids=["opcode", "cut short", "unwritten", "gap", "huge slot", "output"],
)
def test_unsafe_bytecode_is_refused(body, outputs):
    with pytest.raises(ValueError, match=r"slot|instruction"):
        _core.Program(b"", b"", words(0), b"", b"", body, outputs)


@pytest.mark.parametrize("head", [2, -1])
def test_a_head_must_lie_within_the_body(head):
    with pytest.raises(ValueError, match="head"):
        _core.Program(b"", b"", words(0), b"", b"", words(NEGATE, 0, 1, 0), words(1), head)


@pytest.mark.parametrize("tables", [(), (_core.depth_table(np.zeros((4, 4), np.float32)),)])
def test_a_program_needs_tables_of_its_kind(tables):
    program = _core.Program(b"", b"", words(0), b"", b"", words(RAMP, 0, 1, 2, 3, 0), words(1))
    with pytest.raises(ValueError, match="table"):
        _core.evaluate(program, ((b"", tables), *NO_BANKS[1:]), (np.ones((2, 1)),), np.ones((2, 1)))


def damaged(random, value, spares):
    """`value` with one part, at any depth, swapped for something else."""
    if isinstance(value, tuple) and value and random.random() < 0.85:
        index = random.integers(len(value))
        return (*value[:index], damaged(random, value[index], spares), *value[index + 1 :])
    if isinstance(value, np.ndarray) and value.ndim and random.random() < 0.7:
        return pick(random, (value[1:], value[::-1], value[:0], value[None], value.astype(np.int8)))
    if isinstance(value, bytes) and random.random() < 0.7:
        return random.bytes(len(value)) if random.random() < 0.5 else value[:-8]
    return pick(random, spares)


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::DeprecationWarning")
def test_the_core_survives_damaged_arguments(monkeypatch):
    calls = []

    def record(function):
        return lambda *args: calls.append((function, args)) or function(*args)

    for name, function in inspect.getmembers(_core, inspect.isbuiltin):
        monkeypatch.setattr(_core, name, record(function))
    material = ll.Material(
        ll.models.ramp(ramp=ll.Ramp([0, 1])),
        normal=ll.Texture(np.ones((2, 2, 3))),
        displace=0.1,
        tessellation=ll.Tessellation(edge_length=2),
    )
    mesh = ll.Mesh(QUAD.positions, QUAD.faces, uvs=QUAD.uvs)
    picture = ll.render(ll.Scene(ll.Object(mesh, material), lights=SUN.replace(**LAMP)), (8, 8))
    assert np.isfinite(picture.position).any()
    monkeypatch.undo()

    random, spares = np.random.default_rng(0), [*ODD, NO_BANK, *(args[0] for _, args in calls)]
    for function, args in dict(calls).items():
        for _ in range(300):
            changed = damaged(random, args, spares)
            with contextlib.suppress(TypeError, ValueError, OverflowError, MemoryError):
                function(*changed)
    assert len(dict(calls)) > 8
