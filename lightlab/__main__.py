"""`python -m lightlab`: draws lighting models on a mesh, above their curves."""

import argparse
import ast
import itertools
import os
import sys
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lightlab as ll
from lightlab.base import arguments, images
from lightlab.lab import sheet, stage
from lightlab.lab.comparison import compare
from lightlab.rendering.display import TONE_MAPS
from lightlab.scene.material import Shader

_EXAMPLES = """examples:
  python -m lightlab
  python -m lightlab statue.obj --models lambert half_lambert -o out.png
  python -m lightlab torus_knot --models "ggx(roughness=0.2)" Toon.shader"""


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    options = _parser().parse_args(argv)
    if options.list:
        sys.stdout.write(_listing())
        return 0
    try:
        with warnings.catch_warnings(action="default"):
            warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
            _draw(options)
    except (ValueError, TypeError, OSError, ImportError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m lightlab",
        description="Draws lighting models on a mesh, above their curves.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "mesh",
        nargs="?",
        default="showpiece",
        metavar="MESH",
        help="an OBJ, PLY, STL, glTF, GLB or FBX file, or a built-in mesh (default: showpiece)",
    )
    add(
        "-m",
        "--models",
        nargs="+",
        metavar="MODEL",
        default=["lambert", "half_lambert", "ramp"],
        help='names, with parameters as in "phong(gloss=50)", or .shader, .bsdf or .binary files '
        "(default: lambert half_lambert ramp)",
    )
    add("-o", "--output", metavar="FILE", help="default: lightlab.png, or the next free number")
    add("-f", "--force", action="store_true", help="replace the output file if it exists")
    add("--size", type=int, default=420, metavar="PIXELS", help="of each picture (default: 420)")
    add("--turn", type=float, default=0.0, metavar="DEGREES", help="turns the mesh about +Y")
    add("--exposure", type=float, default=0.0, metavar="STOPS", help="brighter, or darker below 0")
    add("--tone-map", choices=TONE_MAPS, default="none", help="rolls highlights off")
    add("--no-curves", action="store_true", help="draw the pictures alone")
    add("--list", action="store_true", help="list the models and the built-in meshes, and exit")
    return parser


def _draw(options: argparse.Namespace) -> None:
    path = _output(options.output, options.force)
    size = arguments.integer("--size", options.size, 64, 4096)
    subjects = [_subject(text) for text in options.models]
    turn = ll.transform(rotate=(0, arguments.number("--turn", options.turn), 0))
    objects = [item.replace(transform=turn @ item.transform) for item in _objects(options.mesh)]
    scene = stage.floored(ll.Scene(objects))
    start = time.perf_counter()
    comparison = compare(
        subjects,
        scene=scene,
        size=size,
        exposure=options.exposure,
        tone_map=options.tone_map,
    )
    seconds = time.perf_counter() - start
    if options.no_curves:
        comparison.save(path)
    else:
        from lightlab.lab.headline import headline

        images.save_image(path, headline(comparison, subjects))
    tier, lanes, threads, _ = ll.info()
    print(f"Wrote {path}: {', '.join(comparison.labels)}.")
    print(
        f"Drawn in {seconds * 1000:.0f} ms on the {tier} tier "
        f"({lanes} lane{'s' * (lanes > 1)}) with {threads} thread{'s' * (threads > 1)}."
    )


def _output(given: str | None, force: bool) -> Path:
    if given is None:
        names = (f"lightlab{f'-{count}' * (count > 1)}.png" for count in itertools.count(1))
        return Path(next(name for name in names if force or not os.path.lexists(name)))
    path = Path(given).expanduser()
    sheet.check_format(path)
    if os.path.lexists(path) and not force:
        raise FileExistsError(f"{path} exists; add --force to replace it")
    return path


def _objects(text: str) -> Sequence[ll.Object]:
    if text in ll.meshes.__all__:
        return stage.actors(
            stage.studio(None if text == "showpiece" else getattr(ll.meshes, text)())
        )
    if not Path(text).suffix:
        raise ValueError(
            f"MESH must be a mesh file or one of {', '.join(ll.meshes.__all__)}, not {text!r}."
            + arguments.suggest(text, ll.meshes.__all__)
        )
    return ll.load(text).objects


def _catalogue() -> dict[str, ll.Model]:
    found = {name: getattr(ll.models, name) for name in ll.models.__all__}
    return {name: item for name, item in found.items() if isinstance(item, ll.Model)}


def _subject(text: str) -> ll.Model | Shader:
    suffix = Path(text).suffix.lower()
    if suffix == ".shader":
        return ll.unity.load(text)
    if suffix in (".bsdf", ".binary"):
        return ll.load_brdf(text)
    name, bracket, rest = text.partition("(")
    name, catalogue = name.strip().lower().replace("-", "_"), _catalogue()
    if name not in catalogue:
        raise ValueError(
            f"there is no model {name!r}; --list shows them.{arguments.suggest(name, catalogue)}"
        )
    return catalogue[name](**_keywords(text, rest)) if bracket else catalogue[name]


def _keywords(text: str, after_bracket: str) -> dict[str, Any]:
    """The keyword arguments of a call. They are read as literals, and never run."""
    try:
        call = ast.parse(f"model({after_bracket}", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            return {str(item.arg): ast.literal_eval(item.value) for item in call.keywords}
    except SyntaxError, ValueError, RecursionError, MemoryError:
        pass
    raise ValueError(
        f'parameters must be plain values, as in "phong(gloss=50, specular=0.5)", not {text!r}'
    )


def _listing() -> str:
    lines = ["Models:"]
    for name, model in _catalogue().items():
        shown = ", ".join(
            f"{key}={arguments.brief(value)}" for key, value in model.parameters.items()
        )
        lines += [f"  {name}({shown})" if shown else f"  {name}"]
        lines += [f"      {line}" for line in (model.__doc__ or "").splitlines()[:1]]
    return "\n".join([*lines, "", "Meshes:", f"  {', '.join(ll.meshes.__all__)}", ""])


if __name__ == "__main__":
    sys.exit(main())
