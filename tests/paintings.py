"""Balls as people paint them, made without the renderer."""

import io

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

SMOOTH = (
    [0, 0.45, 0.55, 0.7, 1],
    [(40, 40, 90), (70, 60, 110), (190, 90, 70), (235, 180, 130), (255, 240, 210)],
)
TOON = (
    [0, 0.5, 0.5001, 0.8, 0.8001, 1],
    np.repeat([(50, 60, 130), (90, 150, 210), (200, 235, 250)], 2, 0),
)


def colors_at(stops, t):
    return np.stack([np.interp(t, stops[0], channel) for channel in np.transpose(stops[1])], -1)


def painting(stops, light, circle, *, size=(320, 240), paper=(225, 220, 205), messy=False, seed=0):
    """A messy one has a wobbly ink line, strokes, a highlight, a shadow and JPEG's marks."""
    rng, (width, height), (cx, cy, radius) = np.random.default_rng(seed), size, circle
    rows, columns = np.mgrid[:height, :width] + 0.5
    x, y = (columns - cx) / radius, (cy - rows) / radius
    light = np.divide(light, np.linalg.norm(light))
    distance = np.hypot(x, y) * (1 + messy * 0.012 * np.sin(3 * np.arctan2(y, x) + seed))
    normals = np.stack([x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))], -1)

    def strokes(strength):
        noise = gaussian_filter(rng.normal(size=x.shape), (radius / 50, radius / 12))
        return messy * strength * noise / noise.std()

    ball = colors_at(stops, normals @ light / 2 + 0.5 + strokes(0.01)) + strokes(3)[..., None]
    ground = paper * (1 - 0.25 * rows / height + strokes(0.02))[..., None]
    if messy:
        half = np.add(light, (0, 0, 1))
        ball[normals @ half > 0.99 * np.linalg.norm(half)] = 255
        ball[distance > 0.975] = 25
        ground[y < -0.4] *= 0.85
        ground[np.hypot((x - 0.6) / 1.2, (y + 0.9) / 0.3) < 1] *= 0.5
    cover = np.clip((1 - distance) * radius + 0.5, 0, 1)[..., None]
    pixels = np.rint(np.clip(ground + cover * (ball - ground), 0, 255)).astype(np.uint8)
    if not messy:
        return pixels
    Image.fromarray(pixels).save(stream := io.BytesIO(), "JPEG", quality=70)
    return np.asarray(Image.open(stream))
