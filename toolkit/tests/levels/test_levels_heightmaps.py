import struct
import sys
import zlib

import numpy as np
import pytest
from levels.level_files import npy, png, write
from numpy.testing import assert_allclose, assert_array_equal

from surefoot import InputError, LevelError
from surefoot._levels import LevelLimits, load_heightfield

GREYS = np.array([[0, 51, 102], [153, 204, 255]], np.uint8)


@pytest.fixture
def _pillow():
    pytest.importorskip("PIL")


@pytest.mark.parametrize("grid", [GREYS, np.asfortranarray(GREYS), GREYS.astype(">f4")])
def test_an_array_is_taken_as_it_is(tmp_path, grid):
    field = load_heightfield(write(tmp_path, "a.npy", npy(grid)), (2, 3), height_scale=0.5)
    assert_array_equal(field.heights, GREYS / 2)
    assert field.cell_size == (2, 3)


@pytest.mark.usefixtures("_pillow")
@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "P"])
def test_an_image_has_its_columns_along_x_and_white_at_the_height_scale(tmp_path, mode):
    field = load_heightfield(write(tmp_path, "a.PNG", png(GREYS, mode)), height_scale=10)
    assert_allclose(field.heights, [[0, 6], [2, 8], [4, 10]])


@pytest.mark.usefixtures("_pillow")
def test_all_sixteen_bits_are_kept(tmp_path):
    pixels = np.array([[0, 1], [40_000, 65_535]], np.uint16)
    assert_allclose(
        load_heightfield(write(tmp_path, "a.png", png(pixels)), height_scale=65_535).heights, pixels.T
    )


@pytest.mark.usefixtures("_pillow")
def test_all_sixteen_bits_are_kept_beside_an_alpha_channel(tmp_path):
    greys = np.array([[0, 1, 258], [40_000, 65_535, 7]])
    rows = np.dstack([greys, np.full_like(greys, 1234)]).astype(">u2")
    chunks = [
        b"IHDR" + struct.pack(">IIBBxxx", 3, 2, 16, 4),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)),
        b"IEND",
    ]
    content = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    assert_allclose(load_heightfield(write(tmp_path, "a.png", content), height_scale=65_535).heights, greys.T)


@pytest.mark.usefixtures("_pillow")
def test_a_bad_image_is_refused(tmp_path):
    good = png(GREYS)
    for content, cause in [
        (png(np.dstack([GREYS, GREYS, GREYS // 2])), "colour"),
        (good[:24] + b"\x10\x02" + good[26:], "plain greyscale"),
        (good[:16] + struct.pack(">II", 10**5, 10**5) + good[24:], "triangles="),
        (good[:-20], "truncated"),
    ]:
        with pytest.raises(LevelError, match=cause):
            load_heightfield(write(tmp_path, "a.png", content))


@pytest.mark.usefixtures("_pillow")
def test_the_extra_is_named_when_pillow_is_missing(tmp_path, monkeypatch):
    path = write(tmp_path, "a.png", png(GREYS))
    monkeypatch.setitem(sys.modules, "PIL.PngImagePlugin", None)
    with pytest.raises(LevelError, match=r"surefoot\[formats\]"):
        load_heightfield(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npy(np.zeros(4)), "grid"),
        (npy(np.zeros((1, 4))), "grid"),
        (npy([[0, 1], [np.nan, 2]]), "not finite"),
        (npy([[0, 1], [1e12, 2]]), "coordinate="),
        (npy(np.full((2, 2), None)), "real numbers"),
        (npy(GREYS)[:-1], "truncated"),
        (npy(np.zeros((4, 4))), "triangles="),
        (b"GIF89a", "neither"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_array_is_refused(tmp_path, content, cause):
    with pytest.raises(LevelError, match=rf"a\.npy: .*{cause}"):
        load_heightfield(write(tmp_path, "a.npy", content), limits=LevelLimits(triangles=17))


@pytest.mark.parametrize("name", ["cell_size", "height_scale"])
def test_a_wrong_argument_is_named(name):
    with pytest.raises(InputError, match=name):
        load_heightfield("a.npy", **{name: -1})
