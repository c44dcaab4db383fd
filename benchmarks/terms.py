"""Each term against its formula in NumPy, and whole models against Mitsuba 3 if it is there.

Mitsuba's LLVM variant aborts on LLVM 15: set DRJIT_LIBLLVM_PATH to a newer libLLVM.
"""

import importlib.util
import sys
from pathlib import Path

import numpy as np
from timing import race, report

import lightlab as ll

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from term_formulas import FORMULAS, arguments, directions, inputs

LARGE, SMALL = 1_000_000, 100
ETA, K, BASE = (0.2, 0.9, 1.1), (3.9, 2.4, 2.2), (0.8, 0.4, 0.1)


def repeated(function, given, times):
    return lambda turn: [function(*given) for _ in range(times)]


def terms():
    for count, calls, rounds in (LARGE, 1, 3), (SMALL, 100, 5):
        print(f"\n{count:,} float32 values, {calls} call{'s' * (calls > 1)}")
        values = {name: array.astype(np.float32) for name, array in inputs(count).items()}
        for name, formula in FORMULAS.items():
            given = arguments(name, values)
            runners = (repeated(f, given, calls) for f in (getattr(ll.terms, name), formula))
            report(name, *race(*runners, rounds=rounds), "NumPy")


def against_mitsuba():
    """Both give RGB on all threads. Mitsuba is timed from NumPy to NumPy, and in its own arrays.

    It takes unit vectors in the surface's frame, so it has nothing to normalise or project.
    """
    import drjit as dr
    import mitsuba as mi

    mi.set_variant("llvm_ad_rgb")
    light, eye = directions(2 * LARGE).astype(np.float32)

    def converted():
        point = dr.zeros(mi.SurfaceInteraction3f)
        point.wi, to_light = (dr.unravel(mi.Vector3f, mi.Float(w.ravel())) for w in (eye, light))
        return point, to_light

    ready = converted()
    dr.eval(ready)

    def rgb(value):
        return {"type": "rgb", "value": value}

    metal = ll.models.cook_torrance(masking="smith_separable", fresnel="conductor", eta=ETA, k=K)
    conductor = {"type": "roughconductor", "alpha": 0.25, "eta": rgb(ETA), "k": rgb(K)}
    lobes = {"metallic": 0.3, "sheen": 0.5}
    pairs = {
        "Lambert": (ll.models.lambert, {"type": "diffuse", "reflectance": rgb(BASE)}),
        "GGX conductor": (metal(distribution="ggx"), conductor | {"distribution": "ggx"}),
        "Beckmann conductor": (metal, conductor | {"distribution": "beckmann"}),
        "Disney, every lobe": (
            ll.models.disney(anisotropy=0.5, subsurface=0.5, clear_coat=1, **lobes),
            {
                "type": "principled",
                "base_color": rgb(BASE),
                "anisotropic": 0.5,
                "flatness": 0.5,
                "clearcoat": 1.0,
            }
            | lobes,
        ),
    }
    print(f"\n{len(light):,} pairs of float32 directions")
    for name, (model, description) in pairs.items():
        bsdf = mi.load_dict(description)

        def ours(turn, model=model):
            model.evaluate((0, 0, 1), light, eye, albedo=BASE)

        def through_numpy(turn, bsdf=bsdf):
            bsdf.eval(mi.BSDFContext(), *converted()).numpy()

        def in_place(turn, bsdf=bsdf):
            dr.eval(bsdf.eval(mi.BSDFContext(), *ready))
            dr.sync_thread()

        time, *theirs = race(ours, through_numpy, in_place)
        report(f"{name}, NumPy arrays", time, theirs[0], "Mitsuba")
        report(f"{name}, its own arrays", time, theirs[1], "Mitsuba")


def main():
    terms()
    if importlib.util.find_spec("mitsuba"):
        against_mitsuba()
    else:
        print("\nMitsuba 3 is not installed, so it is not raced.")


if __name__ == "__main__":
    main()
