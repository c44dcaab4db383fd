import base64
import io
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageSequence

import lightlab as ll

PLANK = ll.meshes.sphere().transformed(ll.transform(scale=(0.2, 0.2, 2)))
MOVED = ll.transform(translate=(5, 0, 0))


def played(source):
    with Image.open(source) as movie:
        frames = [
            (np.array(f.convert("RGBA")), f.info["duration"]) for f in ImageSequence.Iterator(movie)
        ]
        assert movie.info["loop"] == 0
    return np.array([pixels for pixels, _ in frames]), sum(duration for _, duration in frames)


def test_a_turntable_turns_the_objects_about_their_own_axis():
    camera = ll.Camera((5, 1, 6), (5, 0, 0))
    movie = ll.turntable(
        ll.Scene(ll.Object(PLANK, transform=MOVED), camera=camera), frames=4, size=24
    )
    quarter = ll.Object(PLANK, transform=MOVED @ ll.transform(rotate=(0, 90, 0)))
    expected = ll.render(ll.Scene(quarter, camera=camera), 24, dtype=np.uint8).color
    assert_allclose(movie[1], expected, atol=1)


@pytest.mark.parametrize("move", ["objects", "camera"])
def test_a_turntable_keeps_a_long_object_in_view(move):
    movie = ll.turntable(ll.Scene(PLANK, background=None), move=move, frames=8, size=(32, 40))
    covered = np.asarray(movie)[..., 3].any(0)
    assert covered.sum(1).max() > 20
    assert covered.sum() == covered[1:-1, 1:-1].sum()


@pytest.mark.parametrize(
    ("light", "opposite"),
    [
        (ll.DirectionalLight((1, 1, 0)), ll.DirectionalLight((-1, 1, 0))),
        (ll.SpotLight((7, 1, 0), (5, 0, 1)), ll.SpotLight((3, 1, 0), (5, 0, -1))),
    ],
)
def test_one_light_orbits_and_the_others_stay(light, opposite):
    fill = ll.DirectionalLight((1, 0, 1), color=(0, 0, 0.3))
    scene = ll.Scene(ll.Object(PLANK, transform=MOVED), lights=[fill, light])
    movie = ll.light_orbit(scene, light=1, frames=2, size=24)
    for frame, lit_by in zip(movie, (light, opposite), strict=True):
        expected = ll.render(scene.replace(lights=[fill, lit_by]), 24, dtype=np.uint8)
        assert_allclose(frame, expected.color, atol=1)


@pytest.mark.parametrize("background", ["navy", None])
@pytest.mark.parametrize(("suffix", "error"), [("GIF", 1.5), ("webp", 5), ("png", 0)])
def test_saved_animations_play_the_frames(suffix, error, background, tmp_path):
    scene = ll.Scene(PLANK, background=background)
    movie = ll.turntable(scene, frames=3, fps=30, size=48, samples=1)
    movie.save(tmp_path / f"turn.{suffix}")
    frames, milliseconds = played(tmp_path / f"turn.{suffix}")
    assert milliseconds == pytest.approx(100)
    assert_array_equal(frames[..., 3], movie.frames[..., 3])
    assert np.abs(frames - movie.frames.astype(int))[frames[..., 3] > 0].mean() <= error


def test_animations_play_inline():
    movie = ll.sweep(ll.models.phong, gloss=[2, 200], mesh=PLANK, size=32).animation(fps=2)
    data = re.search(r'src="data:image/webp;base64,([^"]*)"', movie._repr_html_())[1]
    frames, milliseconds = played(io.BytesIO(base64.b64decode(data)))
    assert (frames.shape, milliseconds) == ((2, 32, 32, 4), 1000)


def test_bad_animations_are_refused(tmp_path):
    with pytest.raises(ValueError, match="fps"):
        ll.turntable(PLANK, fps=0)
    with pytest.raises(TypeError, match="Did you mean 'samples'"):
        ll.turntable(PLANK, sample=1)
    with pytest.raises(ValueError, match="no light"):
        ll.light_orbit(ll.Scene(PLANK, lights=[]))
    with pytest.raises(ValueError, match=r"\.gif, \.webp"):
        ll.turntable(ll.Scene(), frames=1, size=4).save(tmp_path / "turn.mp4")
