"""ll.interact at 512×512: from the browser's message to an encoded frame, with the curves."""

import math

from timing import race, report

import lightlab as ll

SHADER = """Shader "Shiny" {
  Properties { _Shininess ("Shininess", Range(0.01, 1)) = 0.3
               _SpecColor ("Highlight", Color) = (1, 1, 1, 1) }
  SubShader {
    CGPROGRAM
    #pragma surface surf BlinnPhong
    struct Input { float3 worldPos; };
    float _Shininess;
    void surf(Input IN, inout SurfaceOutput o) {
      o.Albedo = 0.6; o.Specular = _Shininess; o.Gloss = 1;
    }
    ENDCG
  }
}"""


def everything(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from everything(child)


def main():
    cases = [
        ("slider, blinn_phong", ll.models.blinn_phong, "gloss"),
        ("slider, ggx", ll.models.ggx, "roughness"),
        ("slider, a Unity surface shader", ll.unity.loads(SHADER), "_Shininess"),
        ("dragging the light, ggx", ll.models.ggx, "light"),
        ("dragging the camera, ggx", ll.models.ggx, "camera"),
    ]
    for name, model, moved in cases:
        (best,) = race(browser(ll.interact(model, size=512), moved), rounds=25)
        report(f"interact: {name}", best)


def browser(viewer, moved):
    """A function that moves a slider or drags, as a browser would, and takes what is sent back."""
    widgets = list(everything(viewer.widget))
    screen, chart = (widget for widget in widgets if widget.has_trait("setup"))
    slider = next((widget for widget in widgets if widget.tooltip == moved), None)
    sent = []
    screen.send = chart.send = lambda content, buffers: sent.append(buffers[0])

    def say(kind, right=0.0):
        screen._handle_custom_msg({"kind": kind, "right": right, "down": 0.0}, [])

    def move(turn):
        say("shown")
        sent.clear()
        if slider:
            slider.set_state({"value": first * (1 + 0.5 * math.sin(turn + 1))})
        else:
            say(moved, 0.01)
        assert len(sent) == (2 if slider else 1)

    first = slider and slider.value
    say("ready")
    return move


if __name__ == "__main__":
    main()
