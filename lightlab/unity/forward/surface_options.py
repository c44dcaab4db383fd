"""`#pragma surface`: its options, and the passes that Unity generates for them."""

from lightlab.unity.forward.variants import Pragma
from lightlab.unity.shaderlab.commands import Commands
from lightlab.unity.shaderlab.syntax import Item
from lightlab.unity.source import ShaderError

# The base pass's blend factors, then those of each further light.
_BLENDS = {
    "fade": ("srcalpha oneminussrcalpha", "srcalpha one"),
    "premul": ("one oneminussrcalpha", "one one"),
    "add": ("one one", "one one"),
}


class SurfaceOptions:
    """`options` maps each option to what follows its colon. Unity ignores unknown ones."""

    def __init__(self, pragma: Pragma) -> None:
        self.where = pragma.where
        if len(pragma.words) < 2:
            problem = "#pragma surface needs a function and a lighting model: `surf Lambert`"
            raise ShaderError(self.where, problem)
        self.function, self.lighting, *rest = pragma.words
        self.options = {k.lower(): v for k, _, v in (word.partition(":") for word in rest)}
        self.blend = ""
        for option in ("alpha", "decal"):
            if option in self.options:
                self.blend = self.options[option].lower().replace("blend", "fade") or "auto"
        if self.blend == "auto":
            self.blend = "premul" if self.lighting.startswith("Standard") else "fade"
        if self.blend and self.blend not in _BLENDS:
            problem = f"the alpha mode must be auto, blend, fade or premul, not {self.blend!r}"
            raise ShaderError(self.where, problem)

    def passes(self) -> list[tuple[str, Pragma, Commands]]:
        """Each pass's LightMode, its multi_compile line and the state that it sets."""
        options = self.options
        skips = ["noshadow"] * ("noshadow" in options or "alpha" in options)
        skips += ["novertexlight"] * ("novertexlights" in options)
        base, further = _BLENDS.get(self.blend, ("", "one one"))
        passes = [("forwardbase", "fwdbase", base)]
        if "noforwardadd" not in options:
            full = "_fullshadows" * ("fullforwardshadows" in options)
            passes.append(("forwardadd", f"fwdadd{full}", further))
        if "addshadow" in options:
            passes.append(("shadowcaster", "shadowcaster", ""))
        return [
            (mode, Pragma([f"multi_compile_{shortcut}", *skips], self.where), self._blending(blend))
            for mode, shortcut, blend in passes
        ]

    def _blending(self, factors: str) -> Commands:
        commands = {"blend": factors.split(), "zwrite": ["off"]} if factors else {}
        return {k: tuple(Item("word", w, self.where) for w in v) for k, v in commands.items()}
