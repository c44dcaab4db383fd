"""The main job, for an installed package with only its required dependencies and no display."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import lightlab as ll


@ll.model
def wrapped(s, light, *, wrap=ll.param(0.5, 0, 1)):
    return s.albedo * light.color * ll.saturate((light.n_dot_l + wrap) / (1 + wrap))


def main():
    assert "site-packages" in ll.__file__, ll.__file__
    assert ll.info().lanes > 1, "this build has no vector tier"
    subprocess.run([sys.executable, "-m", "lightlab"], check=True)
    ll.plot.curves(ll.models.lambert, wrapped).figure.savefig("curves.png")
    ll.compare(ll.models.lambert, wrapped, wrapped(wrap=1)).save("comparison.png")
    pictures = [ll.load_image(path) for path in Path().glob("*.png")]
    assert len(pictures) == 3
    assert all(picture[..., :3].std() > 5 for picture in pictures)
    assert "wrap" in ll.to_glsl(wrapped)

    maps = Path("/proc/self/maps")
    assert not maps.exists() or not any(name in maps.read_text() for name in ("libGL", "libEGL"))
    print("The main job runs:", ll.info())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
