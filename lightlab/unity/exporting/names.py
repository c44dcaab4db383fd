"""Users' words as identifiers, labels and comments that cannot break a shader."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from lightlab import _core

# Keywords and built-in functions of HLSL, Cg and GLSL, and the lower-case macros of Unity.
_KEYWORDS = frozenset(
    """active asm asm_fragment attribute auto break buffer case cast catch cbuffer centroid char
    class coherent column_major common compile compile_fragment const const_cast continue decl
    decltype default defined delete discard do dynamic_cast else enum explicit export extern
    external false filter flat for friend fxgroup globallycoherent goto groupshared highp if in
    indices inline inout input interface invariant layout line lineadj linear long lowp main matrix
    mediump mutable namespace new noinline nointerpolation noperspective operator out output packed
    packoffset partition pass patch payload pixelfragment pixelshader point precise precision
    primitives private protected public readonly register reinterpret_cast resource restrict return
    row_major sample shared short signed sizeof smooth snorm stateblock stateblock_state static
    static_assert static_cast string struct subroutine superp switch tbuffer technique technique10
    technique11 template this throw triangle triangleadj true try typedef typename typeof uniform
    union unorm unsigned using varying vector vertexfragment vertexshader vertices virtual void
    volatile while writeonly
    abs acos all any asfloat asin asuint atan atan2 ceil clamp clip cos cross dFdx dFdy ddx ddx_fine
    ddy ddy_fine dot exp exp2 f16tof32 f32tof16 floor fmod frac fract fwidth inversesqrt isnan
    length lerp log log2 max min mix mod mul normalize pow radians rcp reflect round roundEven
    rsqrt saturate sign sin smoothstep sqrt step tan trunc""".split()  # noqa: SIM905
)
_TYPES = re.compile(
    r"(bool|u?int|dword|half|fixed|real|float|double|min\d+(float|u?int)|[bdfhiu]?vec|d?mat)"
    r"(\d+(_t)?\d?(x\d)?)?|[iu]?(sampler|image|texture)([123]D|[A-Z])\w*"
    r"|sampler(_state)?|texture|tex(\dD|CUBE|RECT)\w*|atomic_uint"
)
_ENGINE_PREFIX = re.compile(r"gl(state)?_|unity|sampler_|k[A-Z][a-zA-Z]{4}|\d")
_COSINE_OR_LETTER = re.compile(r"[A-Z](\d?|(dot|o)[A-Z])")  # F0 and NdotL are no one's macros

# Unity's global variables, which a property must not declare again.
_UNITY_GLOBALS = re.compile(
    r"_(Additional(Lights|Shadow)|MainLight|CascadeShadow|Debug[A-Z]|GlossyEnvironment|WorldSpace"
    r"|Unity|Camera[A-Z]|LightTexture|ShadowMapTexture|Screen(Space|Coord)|Inv(Camera|Proj|View)"
    r"|RenderingLayer).*|_((Sin|Cos)?Time|TimeParameters|(Projection|Screen|ScaledScreen|ZBuffer"
    r"|LightProjection)Params|ScreenSize(Override)?|SpecColor|Light(Color0|Coord|Direction|Position"
    r"(Range)?|ShadowData|Matrix0|Splits(Far|Near))|Shadow(Bias|Coord\d?|Offsets)|ScaleBias(Rt)?"
    r"|SubtractiveShadowColor|AlphaToMaskAvailable|AmbientOcclusionParam|DrawObjectPassData"
    r"|FrustumPlanes|GlobalMipBias|SelectionID|(Prev|NonJittered)?(View|Proj|ViewProj)Matrix"
    r"|Object2World|World2Object|WorldToCamera|Surface|[A-Z]{5,})"
)
# ShaderLab looks for these anywhere in a file.
_FENCE = re.compile(r"(?i)(END(?=CG|HLSL|GLSL)|(?:CG|HLSL|GLSL)(?=PROGRAM|INCLUDE))")
_LONGEST = 48


def to_ascii(text: str) -> str:
    """`text` with Greek letters spelt out, accents dropped, and other symbols left out."""

    def spelt(match: re.Match[str]) -> str:
        return unicodedata.name(match[0]).split()[-1].lower().replace("lamda", "lambda")

    plain = unicodedata.normalize("NFKD", text).replace("·", ".")
    return re.sub("[α-ωΑ-ΡΣ-Ω]", spelt, plain).encode("ascii", "ignore").decode()


def is_keyword(name: str) -> bool:
    """Whether one of the shading languages has a meaning for `name`."""
    return name in _KEYWORDS or bool(_TYPES.fullmatch(name))


def _words(name: str) -> list[str]:
    return re.findall("[A-Za-z0-9]+", to_ascii(name)[:_LONGEST])


def variable(name: str) -> str:
    """The nearest legal name for a variable."""
    name = "_".join(_words(name)) or "value"
    if name[0].isupper() and not _COSINE_OR_LETTER.fullmatch(name):
        name = name.lower()
    name = _FENCE.sub(r"\1_", name)
    return f"my_{name}" if _ENGINE_PREFIX.match(name) else name


def property_name(name: str) -> str:
    """`rim_power` as `_RimPower`."""
    joined = "".join(word[0].upper() + word[1:] for word in _words(name))
    result = _FENCE.sub(r"\1_", f"_{joined or 'Value'}")
    return f"_My{result[1:]}" if _UNITY_GLOBALS.fullmatch(result) else result


def quotable(text: str) -> str:
    """What of `text` may stand between ShaderLab's quotes, which have no escapes."""
    kept = " ".join(re.sub(r"[^\w/.+-]", " ", text).split())
    return _FENCE.sub(r"\1 ", re.sub("/+", "/", kept))


def comment(text: str, width: int = 88) -> str:
    """`text` as // lines."""
    kept = "".join(letter if letter.isprintable() else " " for letter in text)
    kept = _FENCE.sub(r"\1 ", re.sub(r"[\\#]|(?<=/)\*|\*(?=/)", " ", kept))
    return "\n".join(f"// {line}" for line in textwrap.wrap(" ".join(kept.split()), width - 3))


class Scope:
    """Hands out names that differ from each other, from keywords, and from the terms."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._counts: dict[str, int] = {}

    def claim(self, name: str) -> str:
        """`name`, or that with an ending."""
        if is_keyword(name) or name in _core.TERMS:
            name += "_term" if name in _core.TERMS else "_value"
        found = name
        while found in self._taken:
            self._counts[name] = self._counts.get(name, 1) + 1
            found = f"{name}_{self._counts[name]}"
        self._taken.add(found)
        return found
