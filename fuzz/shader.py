"""Damages shaders at random, then loads and draws them.

Each must be refused with a ShaderError, or draw: quickly, and with no stray warning.
Usage: python fuzz/shader.py [seconds] [first seed] [folder with more .shader files]
"""

import itertools
import random
import re
import sys
import time
import traceback
import warnings
from pathlib import Path

import lightlab as ll
from lightlab.unity.builtin.library import library, macros
from lightlab.unity.hlsl.intrinsics import INTRINSICS

MOST_SECONDS = 10
TESTS = Path(__file__).parents[1] / "tests" / "unity"
WORD = re.compile(r"[A-Za-z_]\w*|\d*\.?\d+|\"[^\"\n]*\"|\s+|[-+*/<>=!&|]=?|.", re.DOTALL)
NUMBERS = "0 1 -1 2 0.5 255 4096 1e38 1e99 1e-46 2147483647 4294967295 0x80000000 (0.0/0) (1.0/0)"
TYPES = "float int uint bool float2 half3 fixed4 int3 bool2 float3x3 float1x4 void sampler2D Input"
OPERATORS = "+ - * / % = += %= <<= == < && || & | ^ << >> , ? : ! ~ ++ ."
ODDITIES = [
    *"{ } ( ) [ ] ; # ## \\ \" ' @ é /* */ // return break discard for if else struct".split(),  # noqa: SIM905
    *"out inout static uniform const typedef .x .xyzw .rr ._m00 [0] [9] [i] (int) (v2f)".split(),  # noqa: SIM905
    *("\n#if ", "\n#else\n", "\n#endif\n", "\n#define ", "\n#include ", "\n#pragma ", "\n"),
]
SCENE = {
    "lights": [
        ll.DirectionalLight((1, 1, 1), shadows=True, shadow_size=16),
        ll.SpotLight((0, 2, 2), (0, 0, 0)),
    ],
    "camera": ll.Camera((0, 0, 3), (0, 0, 0)),
}
MESH = ll.Mesh([(-1, -1, 0), (1, -1, 0), (0, 1, 0)], [(0, 1, 2)], uvs=[(0, 0), (1, 0), (0, 1)])


def sound_shaders(folder):
    """The tests' own shaders, and one for each of their language cases."""
    texts = [path.read_text(encoding="utf-8") for path in sorted(TESTS.glob("load_*.shader"))] * 8
    cases = (TESTS / "hlsl_cases.hlsl").read_text(encoding="utf-8")
    parts = re.split(r"(?m)^(?=float4 case_)|(?<=^}\n)", cases)
    shared = "".join(part for part in parts if not part.startswith("float4 case_"))
    texts += [
        f"""Shader "Case" {{ SubShader {{ Pass {{ CGPROGRAM
        #pragma vertex vert_img
        #pragma fragment frag
        {shared}{part}
        float4 frag(v2f_img i) : COLOR {{ return {match[1]}(i.uv.xyxy, i.pos); }} ENDCG }} }} }}"""
        for part in parts
        if (match := re.match(r"float4 (case_\w+)", part))
    ]
    paths = sorted(Path(folder).rglob("*.shader")) if folder else []
    return texts + [path.read_text(encoding="utf-8-sig", errors="replace") for path in paths]


def damaged(seed, texts):
    """Most changes keep a word's kind, so that the text gets past the parser."""
    rng = random.Random(seed)
    words = WORD.findall(rng.choice(texts))
    names = [word for word in words if word.isidentifier()]
    functions = sorted([*INTRINSICS, *library().names(), *macros()])
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.choice([k for k, word in enumerate(words) if word.strip()])
        word, span = words[at], rng.randrange(1, 12)
        if rng.random() < 0.25:
            other = WORD.findall(rng.choice(texts))
            start = rng.randrange(len(other))
            pieces = [], words[at : at + span] * 2, other[start : start + span]
            words[at : at + span] = rng.choice([*pieces, [rng.choice(ODDITIES), word]])
        elif word[-1].isdigit() and not word.isidentifier():
            words[at] = rng.choice(NUMBERS.split())
        elif re.fullmatch(r"(float|half|fixed|int|bool)[1-4x]*", word):
            words[at] = rng.choice(TYPES.split())
        elif word.isidentifier():
            words[at] = rng.choice(rng.choice([names, names, functions]))
        elif word in OPERATORS.split():
            words[at] = rng.choice(OPERATORS.split())
    return "".join(words)


def attempt(text):
    """Whether the text was drawn. Raises if it broke a rule."""
    start, drawn = time.process_time(), False
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", r".*, line \d+: ")
        try:
            shader = ll.unity.loads(text)
            ll.render(ll.Scene(ll.Object(MESH, shader), **SCENE), 8, samples=1)
            drawn = True
            numbers = [name for name, item in shader.declared.items() if item.kind == "number"]
            assert shader(**dict.fromkeys(numbers, 1)).source
            shader.as_model().evaluate((0, 0, 1), (0, 1, 1), (1, 0, 1))
        except ValueError as error:
            if not isinstance(error, ll.unity.ShaderError) and "is unlit" not in str(error):
                raise
    assert time.process_time() - start < MOST_SECONDS
    return drawn


def main(seconds=60, first=0, folder=None):
    texts, end, drawn, finds = sound_shaders(folder), time.monotonic() + int(seconds), 0, []
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(int(first))):
        try:
            drawn += attempt(damaged(seed, texts))
        except Exception:
            finds.append(seed)
            print(f"seed {seed}: {traceback.format_exc(limit=-2)}", flush=True)
    print(f"{seed + 1 - int(first):,} shaders, {drawn:,} drawn, {len(finds)} finds")
    return bool(finds)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
