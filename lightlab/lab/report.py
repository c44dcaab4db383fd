"""What `check` finds, as text and as a table."""

import html
import math
import textwrap
from dataclasses import dataclass

from lightlab.base.arguments import Vector3
from lightlab.lab.culprits import Culprit


@dataclass(frozen=True, repr=False)
class Verdict:
    """One law, and the worst case found. It is true if the model passed.

    `to_light` and `to_eye` are for a normal of +Z and a tangent of +X, and None where they play no
    part. `culprits` are the lines that made a NaN or an infinity.
    """

    passed: bool
    worst: float
    finding: str
    to_light: Vector3 | None = None
    to_eye: Vector3 | None = None
    culprits: tuple[Culprit, ...] = ()

    def __bool__(self) -> bool:
        return self.passed

    def details(self) -> list[str]:
        """The finding, and then where it was made."""
        directions = {"light": self.to_light, "eye": self.to_eye}
        where = ", ".join(f"{name} at {_angles(at)}" for name, at in directions.items() if at)
        return [text for text in (self.finding, where, *map(str, self.culprits)) if text]

    def __repr__(self) -> str:
        return f"{_word(self)}: " + "\n".join(self.details())


@dataclass(frozen=True, repr=False)
class Report:
    """Four verdicts on a model. It is true if all passed, so `assert ll.check(model)` is a test."""

    name: str
    energy: Verdict
    reciprocity: Verdict
    finite: Verdict
    non_negative: Verdict

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """Each verdict, by its attribute's name."""
        return {name: item for name, item in vars(self).items() if isinstance(item, Verdict)}

    @property
    def passed(self) -> bool:
        """Whether all four passed."""
        return all(self.verdicts.values())

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        rows = [self.name]
        for name, verdict in self.verdicts.items():
            start = f"  {name:14}{_word(verdict):6}"
            text = textwrap.indent("\n".join(verdict.details()), " " * len(start))
            rows.append(start + text.lstrip())
        return "\n".join(rows)

    def _repr_html_(self) -> str:
        cell = 'style="text-align: left; vertical-align: top; white-space: pre-wrap"'
        rows = [f'<tr><th colspan="3" {cell}>{html.escape(self.name)}</th></tr>']
        for name, verdict in self.verdicts.items():
            count = len(verdict.details()) - len(verdict.culprits)
            lines = [html.escape(text) for text in verdict.details()]
            lines[count:] = [f"<code>{text}</code>" for text in lines[count:]]
            word = f'<b style="color: {"#2a9147" if verdict else "#e0443a"}">{_word(verdict)}</b>'
            cells = "".join(f"<td {cell}>{text}</td>" for text in (name, word, "<br>".join(lines)))
            rows.append(f"<tr>{cells}</tr>")
        return f"<table>{''.join(rows)}</table>"


def _word(verdict: Verdict) -> str:
    return "pass" if verdict else "FAIL"


def _angles(direction: Vector3) -> str:
    x, y, z = direction
    tilt, turn = math.atan2(math.hypot(x, y), z), math.atan2(y, x)
    return f"θ={math.degrees(tilt):.4g}° φ={round(math.degrees(turn)) % 360}°"
