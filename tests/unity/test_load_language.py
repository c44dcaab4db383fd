"""HLSL means here what it means to glslang, whose SPIR-V runs on Mesa."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from lightlab.shading.arrays import evaluate
from lightlab.shading.graph import lift, symbol
from lightlab.shading.program import NO_BANKS
from lightlab.unity.hlsl.bounds import Bounds
from lightlab.unity.hlsl.interpreter import Interpreter
from lightlab.unity.hlsl.parser import parse
from lightlab.unity.hlsl.preprocessor import preprocess
from lightlab.unity.hlsl.program import Program
from lightlab.unity.hlsl.types import floats
from lightlab.unity.source import Where, clean

CASES = Path(__file__).with_name("hlsl_cases.hlsl").read_text(encoding="utf-8")
INPUTS = np.random.default_rng(6).uniform(-2, 2, (256, 2, 4)).astype(np.float32)
HERE = Where("cases.hlsl", 1)


def random_function(name, rng):
    """Assignments under nested branches and loops, with every kind of jump."""

    def part():
        return f"{rng.choice(['a', 'b', 'r'])}.{rng.choice(list('xyzw'))}"

    def statement(depth, in_loop):
        kind = rng.choice(["set", "set", "if", "if", "for", "jump"][: 6 if depth < 4 else 2])
        test = f"if ({part()} {rng.choice(['<', '>'])} {rng.uniform(-1, 1):.3f})"
        if kind == "set":
            target = "".join(rng.permutation(list("xyzw"))[: rng.integers(1, 4)])
            operator = rng.choice(["=", "+=", "-="])
            return f"{rng.choice(['a', 'r'])}.{target} {operator} {part()} * 0.5 - {part()};"
        if kind == "jump":
            return f"{test} {rng.choice(['return r + a', *['break', 'continue'] * in_loop])};"
        if kind == "for":
            return f"for (int i{depth} = 0; i{depth} < 2; i{depth}++) {block(depth, True)}"
        return f"{test} {block(depth, in_loop)} else {block(depth, in_loop)}"

    def block(depth, in_loop):
        lines = [statement(depth + 1, in_loop) for _ in range(rng.integers(1, 4))]
        if depth and rng.random() < 0.15:
            lines.append(rng.choice(["return -r;", *["break;", "continue;"] * in_loop]))
        return "{\n" + "\n".join(lines) + "\n}"

    body = " ".join(block(0, False) for _ in range(2))
    return f"float4 {name}(float4 a, float4 b) {{ float4 r = b.yzwx; {body} return r - a; }}\n"


SOURCE = CASES + "".join(
    random_function(f"case_random_{seed}", np.random.default_rng(seed)) for seed in range(20)
)
NAMES = re.findall(r"float4 (case_\w+)", SOURCE)


@pytest.fixture(scope="module")
def reference(tmp_path_factory, gl, need_tool):
    glslang = need_tool("glslangValidator")
    folder = tmp_path_factory.mktemp("glslang")
    calls = "".join(f"data[at + {k + 2}] = {name}(a, b);\n" for k, name in enumerate(NAMES))
    (folder / "cases.hlsl").write_text(f"""{SOURCE}
        RWStructuredBuffer<float4> data : register(u0);
        [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{
            uint at = id.x * {len(NAMES) + 2};
            float4 a = data[at], b = data[at + 1];
            {calls}
        }}""")
    options = "-D -V -Od -S comp -e main -o cases.spv cases.hlsl"
    subprocess.run([glslang, *options.split()], cwd=folder, check=True)
    data = np.zeros((len(INPUTS), len(NAMES) + 2, 4), np.float32)
    data[:, :2] = INPUTS
    buffer = gl.buffer(data.tobytes())
    buffer.bind_to_storage_buffer(0)
    gl.compute_shader((folder / "cases.spv").read_bytes()).run(len(INPUTS))
    results = np.frombuffer(buffer.read(), np.float32).reshape(data.shape)
    buffer.release()
    return dict(zip(NAMES, results.swapaxes(0, 1)[2:], strict=True))


def compiled(text):
    words, _ = preprocess([(clean(text, HERE.file), HERE)], {}, (), lambda *_: None)
    return Program(parse(words, lambda name: False))


@pytest.fixture(scope="module")
def program():
    return compiled(SOURCE)


class NoUniforms:
    def __init__(self):
        self.bounds = Bounds(self.exact)

    def exact(self, value):
        return evaluate([value], {}, NO_BANKS).item()


def run(program, name, a, b, inputs=INPUTS):
    interpreter = Interpreter(program, Program(), NoUniforms())
    with interpreter.reporting(HERE):
        result, _ = interpreter.invoke(interpreter.overloads(name)[0], [floats(*a), floats(*b)])
    arrays = {"a": inputs[:, 0], "b": inputs[:, 1]}
    return evaluate([lift(result.parts)], arrays, NO_BANKS, np.float32)


@pytest.mark.parametrize("name", NAMES)
def test_function_matches_glslang(name, program, reference):
    ours = run(program, name, symbol("a", 4), symbol("b", 4))
    # Mesa's inverse sine and cosine are good to about 4e-4.
    tolerance = 2e-3 if "inverse" in name else 1e-4
    np.testing.assert_allclose(ours, reference[name], rtol=1e-4, atol=tolerance)
    for row in range(3):  # With constant arguments, most of it is folded instead.
        folded = run(program, name, *INPUTS[row].tolist())[0]
        np.testing.assert_allclose(folded, reference[name][row], rtol=1e-4, atol=tolerance)


A, B = INPUTS[:, 0], INPUTS[:, 1]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        # glslang takes these remainders as GLSL's mod; Microsoft's reference keeps the first sign.
        ("return fmod(a, 0.75);", np.fmod(A, 0.75)),
        ("return a % -0.75;", np.fmod(A, 0.75)),
        ("return (int4)(a * 9) % 4;", np.fmod(np.trunc(A * 9), 4)),
        ("return -7 % 3;", -1),
        # glslang gets these wrong: * works by component, and k *= x is k = k * x.
        ("float2x2 m = float2x2(a) * float2x2(b); return float4(m[0], m[1]);", A * B),
        ("int k = 7; k *= 1.5; return k;", 10),
        # A negative base has no power, unless the compiler can multiply it out.
        ("return pow(a, 3);", A**3),
        ("return max(pow(a, b * 0 + 10), -1);", np.where(A < 0, -1, A**10)),
        ("return saturate(sqrt(a));", np.sqrt(A.clip(0, 1))),
        ("return lit(1, a.x, 2).z;", A[:, :1].clip(0) ** 2),
        # What Cg or Unity's compiler takes, and glslang does not.
        ("return float4(a.x);", A[:, :1]),
        ("for (int i = 0; i < 3; i++); for (int i = 0; i < 5; i++); return i;", 5),
        ("return mul(float4x4(a, b, a, b), a.xyz).y;", (A * B)[:, :3].sum(1, keepdims=True)),
        ("int n = 0; [unroll(5)] while (a.x < 1e9) { a.x += 1; n++; } return n;", 5),
        ("int n = 0; bool t = false && (n++ > 0); t = true ? t : (n++ > 0); return n;", 2),
        ("for (int i = 0; i < 3; i++) { static int n = 4; a = ++n; } return a;", 7),
        ("return (uint4)(a * 0.1) - 1u > 5u;", 1),
        ("return (uint4)(-1 - (int4)(a * 0.1)) % 3;", 0),
        ("fixed4 c = a * 100; half sample = c.x; return sample;", A[:, :1] * 100),
    ],
)
def test_where_unity_differs_from_glslang(body, expected):
    program = compiled(f"float4 f(float4 a, float4 b) {{ {body} }}")
    ours = run(program, "f", symbol("a", 4), symbol("b", 4))
    np.testing.assert_allclose(ours, np.broadcast_to(expected, ours.shape), rtol=1e-4, atol=1e-5)


WORDS = np.random.default_rng(2).integers(0, 2**16, (256, 2, 4))
WORDS[:16] = np.random.default_rng(3).choice([0, 1, 255, 2**15, 2**16 - 1], (16, 2, 4))


@pytest.mark.parametrize("kind", ["uint", "int"])
@pytest.mark.parametrize(
    "formula",
    [
        *(f"x {symbol} y" for symbol in ("+", "-", "*", "&", "|", "^", "<", "==")),
        *("~x", "-x", "x << (y & 31)", "x >> (y & 31)", "(x >> 13) + (y << 13)", "x & 1023"),
        *("x / 7", "x % 7", "x / (y | 1)", "x % (y | 1)", "x / (z + 1)", "x % 1048576"),
        *("x < (x ^ 1)", "min(x, x ^ 1)", "max(x, y)", "abs(x)", "(z * z * 15731 + z) ^ x"),
    ],
)
def test_whole_numbers_have_32_bits(formula, kind):
    program = compiled(f"""float4 f(float4 a, float4 b) {{
        {kind} x = ({kind})a.x << 16 | ({kind})a.y, y = ({kind})b.x << 16 | ({kind})b.y, z = a.z;
        uint r = {formula};
        return float4(r >> 16, r & 65535, 0, 0);
    }}""")
    ours = run(program, "f", symbol("a", 4), symbol("b", 4), WORDS.astype(np.float32))
    x, y = ((WORDS[:, k, 0] << 16 | WORDS[:, k, 1]).astype(f"{kind}32").astype(int) for k in (0, 1))
    names = {"x": x, "y": y, "z": WORDS[:, 0, 2], "min": np.minimum, "max": np.maximum}
    as_in_c = re.sub(r"x % (.+)", r"fmod(x, \1)", formula)
    expected = eval(as_in_c, names | {"fmod": np.fmod}).astype(int) % 2**32
    np.testing.assert_array_equal(ours[:, :2], np.transpose(divmod(expected, 2**16)))
