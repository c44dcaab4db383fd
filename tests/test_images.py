import struct
import sys

import imagecodecs
import numpy as np
import OpenEXR
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

import lightlab as ll
from lightlab.base.color import encode_srgb
from lightlab.base.images import save_image

RNG = np.random.default_rng(0)
BYTES = RNG.integers(256, size=(5, 7, 4), dtype=np.uint8)
WORDS = RNG.integers(65536, size=(5, 7, 4), dtype=np.uint16)
FLOATS = np.float32(RNG.random((5, 9, 3)) * 100)
# Two rows of one pixel each: 1, 0.5, 0.25 above 128, 0, 0.
RGBE = bytes([128, 64, 32, 129, 128, 0, 0, 136])


@pytest.mark.parametrize("suffix", ["png", "TGA"])
@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA"])
def test_eight_bit_images_come_as_stored(mode, suffix, tmp_path):
    image = Image.fromarray(BYTES).convert(mode)
    image.save(path := tmp_path / f"é a.{suffix}")
    assert_array_equal(ll.load_image(path), np.atleast_3d(image), strict=True)
    assert_array_equal(ll.load_image(image), np.atleast_3d(image))


def test_sixteen_bit_grey_keeps_its_transparent_level(tmp_path):
    Image.fromarray(np.uint16([[300, 301]])).save(tmp_path / "a.png", transparency=300)
    expected = np.uint16([[(300, 0), (301, 65535)]])
    assert_array_equal(ll.load_image(tmp_path / "a.png"), expected, strict=True)


def test_a_palette_is_looked_up_with_its_transparency(tmp_path):
    image = Image.fromarray(np.uint8([[0, 1]]))
    image.putpalette([10, 20, 30, 40, 50, 60])
    image.save(tmp_path / "a.png", transparency=1)
    assert ll.load_image(tmp_path / "a.png").tolist() == [[[10, 20, 30, 255], [40, 50, 60, 0]]]


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sixteen_bit_images_keep_every_bit(channels, tmp_path):
    (path := tmp_path / "a.png").write_bytes(imagecodecs.png_encode(WORDS[..., :channels].copy()))
    assert_array_equal(ll.load_image(path), WORDS[..., :channels], strict=True)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_photographs_come_upright(orientation, tmp_path):
    (exif := Image.Exif())[0x0112] = orientation
    Image.fromarray(BYTES[..., :3]).save(path := tmp_path / "a.jpg", exif=exif)
    with Image.open(path) as stored:
        assert_array_equal(ll.load_image(path), ImageOps.exif_transpose(stored))


@pytest.mark.parametrize(
    ("header", "step"),
    [
        (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n", 1),
        (b"#?RGBE\r\n# a comment\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 2 +X 1\r\n", 1),
        (b"#?RADIANCE\n\n+Y 2 +X 1\n", -1),
    ],
)
def test_radiance_images_are_linear(header, step, tmp_path):
    (path := tmp_path / "a.hdr").write_bytes(header + RGBE)
    assert_allclose(ll.load_image(path)[::step, 0], [(1, 0.5, 0.25), (128, 0, 0)], rtol=0.01)


@pytest.mark.parametrize("layer", ["", "ViewLayer.Combined."])
def test_exr_gives_its_main_layer_with_straight_alpha(layer, tmp_path):
    planes = np.float16([*np.moveaxis(FLOATS, 2, 0), np.full((5, 9), 0.5)])
    channels = {layer + name: plane for name, plane in zip("RGBA", planes, strict=True)}
    channels |= {f"Albedo.{name}": planes[3] for name in "RGB"}
    OpenEXR.File({"type": OpenEXR.scanlineimage}, channels).write(str(tmp_path / "a.exr"))
    assert_array_equal(ll.load_image(tmp_path / "a.exr"), np.dstack(planes) * (2, 2, 2, 1))


@pytest.mark.parametrize("suffix", ["png", "jpg", "tga", "exr", "hdr"])
def test_a_cut_image_gets_an_error_with_its_name(suffix, tmp_path):
    path = tmp_path / f"cut.{suffix}"
    if suffix == "hdr":
        path.write_bytes(imagecodecs.rgbe_encode(FLOATS, header=True))
    else:
        save_image(path, FLOATS if suffix == "exr" else BYTES)
    data = path.read_bytes()
    for length in 0, 12, len(data) // 2, len(data) * 3 // 4:
        path.write_bytes(data[:length])
        with pytest.raises(ValueError, match=path.name):
            ll.load_image(path)


def test_an_image_over_the_limit_is_refused_from_its_header(tmp_path):
    (tmp_path / "a.hdr").write_bytes(b"#?RADIANCE\n\n-Y 90000 +X 90000\n" + RGBE)
    (tmp_path / "a.tga").write_bytes(struct.pack("<3B9x2H2B", 0, 0, 2, 60000, 1, 24, 0))
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="over the limit"):
            ll.load_image(path)


def test_a_missing_library_gets_the_command_that_installs_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "OpenEXR", None)
    with pytest.raises(ImportError, match="pip install OpenEXR"):
        save_image(tmp_path / "a.exr", FLOATS)


def test_frames_save_as_png_jpeg_and_exr(tmp_path):
    glow = ll.Material(None, emission=(4, 0.5, 0))
    frame = ll.render(ll.Scene(ll.Object(ll.meshes.sphere(), glow), background=None), 96)
    for name in "a.png", "a.JPG", "a.exr":
        frame.save(tmp_path / name)
    png, jpeg, exr = (ll.load_image(tmp_path / name) for name in ("a.png", "a.JPG", "a.exr"))
    assert png[48, 48].tolist() == [255, 188, 0, 255]
    assert png[0, 0, 3] == 0
    assert_allclose([jpeg[48, 48], jpeg[0, 0]], [(255, 188, 0), (255, 255, 255)], atol=3)
    assert_allclose(exr, frame.color, rtol=1e-6)


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def fill_the_disk(image, stream, **options):
        stream.write(b"half")
        raise OSError("no space left")

    (path := tmp_path / "a.png").write_bytes(b"earlier")
    monkeypatch.setattr(Image.Image, "save", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        ll.render(ll.Scene(), 4).save(path)
    with pytest.raises(ValueError, match=r"must end in \.png"):
        ll.render(ll.Scene(), 4).save(tmp_path / "a.psd")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp", ".tga", ".tif", ".webp"])
def test_a_disk_that_fills_at_the_last_byte_fails_the_save(suffix, tmp_path):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    path, pixels = tmp_path / f"a{suffix}", np.zeros((8, 8, 3), np.uint8)
    save_image(path, pixels)
    earlier, limit = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(earlier) - 1, limit[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            save_image(path, pixels)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert path.read_bytes() == earlier


def test_ramps_come_from_strips_lying_or_standing_and_go_back(tmp_path):
    strip = np.repeat(BYTES[:1, :, :3], 2, 0)
    Image.fromarray(np.rot90(strip)).save(tmp_path / "standing.png")
    for source in strip, Image.fromarray(strip), tmp_path / "standing.png":
        ll.Ramp.from_image(source).save(tmp_path / "again.png", size=(7, 2))
        assert_array_equal(ll.load_image(tmp_path / "again.png"), strip)


@pytest.mark.parametrize("name", ["viridis", "tab10"])
def test_ramps_come_from_colormaps(name):
    import matplotlib

    colormap, t = matplotlib.colormaps[name], np.arange(0, 256, 5) / 255
    assert_allclose(encode_srgb(ll.Ramp.from_colormap(name)(t)), colormap(t)[:, :3], atol=1e-4)
