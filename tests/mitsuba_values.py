"""What Mitsuba 3 and lightlab each give for the same microfacet terms and models.

Run as a script, it prints Mitsuba's values as JSON. Mitsuba loads its own LLVM, so it is kept out
of the process in which other tests use Mesa's.
"""

import json

import numpy as np

import lightlab as ll
from lightlab import models, terms

UP = (0, 0, 1)
ETA, K, BASE = (0.2, 0.9, 1.1), (3.9, 2.4, 2.2), (0.8, 0.4, 0.1)


def directions():
    """Light and eye, spread evenly above the surface, and their half vector."""
    steps = np.arange(1, 61)[:, None] * np.sqrt([2, 3, 5, 7]) % 1
    z, turn = 0.02 + 0.98 * steps[:, :2].T, 2 * np.pi * steps[:, 2:].T
    across = np.sqrt(1 - z * z)
    light, eye = np.stack([across * np.cos(turn), across * np.sin(turn), z], -1)
    return light, eye, ll.normalize(light + eye)


def ours():
    light, eye, half = directions()
    nl, nv, nh = light[:, 2], eye[:, 2], half[:, 2]

    def shade(model, albedo=BASE):
        return model.evaluate(UP, light, eye, albedo=albedo)[:, 1] / np.pi

    metal = models.cook_torrance(
        roughness=0.6, masking="smith_separable", fresnel="conductor", eta=ETA, k=K
    )
    disney = models.disney(roughness=0.6)
    alpha_l = terms.projected_alpha(light[:, 0], light[:, 1], 0.2, 0.6)
    return {
        "ggx D": terms.ggx_distribution(nh, 0.4),
        "beckmann D": terms.beckmann_distribution(nh, 0.4),
        "ggx G": terms.ggx_visibility_separable(nl, nv, 0.4) * 4 * nl * nv,
        "beckmann G": terms.beckmann_visibility_separable(nl, nv, 0.4) * 4 * nl * nv,
        "ggx correlated G": terms.ggx_visibility(nl, nv, 0.4) * 4 * nl * nv,
        "beckmann correlated G": terms.beckmann_visibility(nl, nv, 0.4) * 4 * nl * nv,
        "anisotropic D": terms.ggx_anisotropic_distribution(*half.T, 0.2, 0.6),
        "anisotropic G1": nl / terms.ggx_area(nl, alpha_l),
        "dielectric F": terms.fresnel_dielectric(nl, 1.5),
        "dielectric F from inside": terms.fresnel_dielectric(nl, 1 / 1.33),
        "conductor F": terms.fresnel_conductor(nl, 0.2, 3.9),
        "ggx conductor": shade(metal(distribution="ggx")),
        "beckmann conductor": shade(metal),
        "disney metal": shade(disney(metallic=1, anisotropy=0.7)),
        "disney diffuse": shade(disney) - shade(disney, 0),
        "disney subsurface": shade(disney(subsurface=1)) - shade(disney, 0),
        "disney sheen": shade(disney(sheen=1, sheen_tint=0)) - shade(disney),
    }


def mitsubas():
    import mitsuba as mi

    mi.set_variant("scalar_rgb")
    light, eye, half = ([mi.Vector3f(*row) for row in rows.tolist()] for rows in directions())

    def shade(**description):
        bsdf, point = mi.load_dict(description), mi.SurfaceInteraction3f()
        values = []
        for point.wi, to_light in zip(eye, light, strict=True):
            values.append(bsdf.eval(mi.BSDFContext(), point, to_light)[1])
        return np.array(values)

    def rgb(value):
        return {"type": "rgb", "value": value}

    def disney(color=BASE, **options):
        return shade(type="principled", base_color=rgb(color), roughness=0.6, **options)

    def masking(facets, rays):
        return np.array([facets.smith_g1(w, h) for w, h in zip(rays, half, strict=True)])

    brushed = mi.MicrofacetDistribution(mi.MicrofacetType.GGX, 0.2, 0.6)
    found = {
        "anisotropic D": [brushed.eval(h) for h in half],
        "anisotropic G1": masking(brushed, light),
        "dielectric F": [mi.fresnel(w.z, 1.5)[0] for w in light],
        "dielectric F from inside": [mi.fresnel(-w.z, 1.33)[0] for w in light],
        "conductor F": [mi.fresnel_conductor(w.z, mi.Complex2f(0.2, 3.9)) for w in light],
        "disney metal": disney(metallic=1.0, anisotropic=0.7),
        # Mitsuba's dielectric lobe has the exact Fresnel of 2015, so it is taken out of both.
        "disney diffuse": disney() - disney(0.0),
        "disney subsurface": disney(flatness=1.0) - disney(0.0),
        "disney sheen": disney(sheen=1.0) - disney(),
    }
    for name, kind in ("ggx", mi.MicrofacetType.GGX), ("beckmann", mi.MicrofacetType.Beckmann):
        facets = mi.MicrofacetDistribution(kind, 0.4)
        to_light, to_eye = masking(facets, light), masking(facets, eye)
        found[f"{name} D"] = [facets.eval(h) for h in half]
        found[f"{name} G"] = to_light * to_eye
        found[f"{name} correlated G"] = 1 / (1 / to_light + 1 / to_eye - 1)
        found[f"{name} conductor"] = shade(
            type="roughconductor", distribution=name, alpha=0.36, eta=rgb(ETA), k=rgb(K)
        )
    return found


if __name__ == "__main__":
    print(json.dumps({name: list(map(float, values)) for name, values in mitsubas().items()}))
