"""Draws the pictures of docs/catalogue.md."""

from pathlib import Path

import lightlab as ll
from lightlab import models as m
from lightlab.lab.stage import staged

IMAGES = Path(__file__).resolve().parent.parent / "images"
RED, BLUE, GOLD = (0.5, 0.09, 0.05), (0.06, 0.16, 0.42), (0.95, 0.68, 0.28)


def stripes(s):
    return ll.smoothstep(-0.05, 0.05, ll.frac(2.5 * s.position.y) - 0.5)


# Each sheet maps a label to a model and an albedo.
SHEETS = {
    "diffuse": {
        repr(model): (model, (0.64, 0.5, 0.4))
        for model in (
            *(m.lambert, m.half_lambert, m.wrapped, m.ramp),
            *(m.minnaert, m.oren_nayar, m.eon, m.burley),
        )
    },
    "highlights": {
        repr(model): (model, RED)
        for model in (m.phong, m.blinn_phong, m.normalized_phong, m.normalized_blinn_phong, m.ward)
    },
    "microfacet": {
        "ggx": (m.ggx, BLUE),
        "cook_torrance": (m.cook_torrance, BLUE),
        "disney": (m.disney, BLUE),
        "disney, coated metal": (m.disney(metallic=0.8, roughness=0.6, clear_coat=1), BLUE),
        "cook_torrance, conductor": (m.cook_torrance(fresnel="conductor", roughness=0.35), GOLD),
        "ggx_anisotropic": (m.ggx_anisotropic, GOLD),
        "ggx, rough metal": (m.ggx(roughness=0.85, metallic=1), GOLD),
        "ggx_multiscatter, the same": (m.ggx_multiscatter(roughness=0.85), GOLD),
    },
    "stylized": {
        "toon": (m.toon, RED),
        "gooch": (m.gooch, (0.8, 0.35, 0.2)),
        "mtoon": (m.mtoon(shade="#a4607c", rim_color=0.5), (0.75, 0.52, 0.4)),
        "matcap": (m.matcap, 1),
        "team_fortress": (m.team_fortress, RED),
    },
    "layers": {
        "layer(lambert, sheen)": (m.layer(m.lambert, m.sheen(sheen_color="#ffb0c8")), "#500c28"),
        "layer(ggx, clear_coat)": (m.layer(m.ggx(roughness=0.6, metallic=1), m.clear_coat), RED),
        "lambert + fresnel_rim": (m.lambert + m.fresnel_rim, BLUE),
        "mix(eon, ggx, stripes)": (m.mix(m.eon, m.ggx(roughness=0.3, metallic=1), stripes), GOLD),
    },
}


def main():
    for name, sheet in SHEETS.items():
        scenes = {
            label: staged(ll.Material(model, albedo=albedo))
            for label, (model, albedo) in sheet.items()
        }
        columns = 5 if len(scenes) == 5 else 4
        ll.compare(scenes, columns=columns, size=900 // columns).save(
            IMAGES / f"catalogue_{name}.jpg"
        )


if __name__ == "__main__":
    main()
