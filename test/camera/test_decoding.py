import struct
import zlib
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.errors import FrameError, UnsupportedFrameError
from support.frames import COLOUR_ENCODINGS, compressed, edited, raw, target_frame

NEEDED = (128, 96)
SMALL = cv2.resize(target_frame(), (16, 12))


def difference(picture, bgr):
    return np.abs(shrink(picture.pixels, NEEDED).astype(int) - shrink(bgr, NEEDED)).mean()


@pytest.mark.parametrize("size", [(320, 240), (1920, 1080)])
@pytest.mark.parametrize("encoding", COLOUR_ENCODINGS)
def test_every_colour_encoding_gives_the_same_scene_and_degree(encoding, size, model):
    bgr = cv2.resize(target_frame(), size)
    picture = decode(raw(bgr, encoding, padding=6), NEEDED)
    assert picture.size == size
    assert difference(picture, bgr) < 2
    assert model.matching_degree(picture.pixels) == pytest.approx(
        model.matching_degree(bgr), abs=0.03
    )


@pytest.mark.parametrize("encoding", ["bgr8", "rgb8", "bgr16", "rgba16", "mono8", "mono16", "8UC1"])
@pytest.mark.parametrize("padding", [0, 1, 8])
@pytest.mark.parametrize("big_endian", [False, True])
def test_padding_and_byte_order_change_no_pixel(encoding, padding, big_endian):
    pixels = decode(raw(SMALL, encoding, padding, big_endian)).pixels
    expected = SMALL if pixels.ndim == 3 else cv2.cvtColor(SMALL, cv2.COLOR_BGR2GRAY)
    np.testing.assert_array_equal(pixels, expected)


@pytest.mark.parametrize("step", [0, 16])
def test_a_packed_frame_with_a_careless_step_is_read(step):
    np.testing.assert_array_equal(decode(edited(raw(SMALL), step=step)).pixels, SMALL)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize("format", ["jpeg", "jpg", "PNG", "", "rgb8; jpeg compressed bgr8"])
def test_jpeg_and_png_under_any_format(suffix, format):
    assert (
        difference(decode(compressed(target_frame(), suffix, format), NEEDED), target_frame()) < 2
    )


def test_a_compressed_bayer_mosaic_comes_out_in_colour():
    mosaic = np.frombuffer(raw(target_frame(), "bayer_grbg8").data, np.uint8).reshape(240, 320)
    message = compressed(mosaic, ".png", "bayer_grbg8; png compressed ")
    assert difference(decode(message, NEEDED), target_frame()) < 2


@pytest.mark.parametrize("kind", ["jpeg", "bayer_rggb8", "yuyv", "nv21", "rgba8"])
def test_large_frames_are_not_decoded_at_full_size(kind):
    bgr = cv2.resize(target_frame(), (1920, 1080))
    height, width = decode(
        compressed(bgr) if kind == "jpeg" else raw(bgr, kind), NEEDED
    ).pixels.shape[:2]
    assert 128 <= width <= 960
    assert 96 <= height <= 540


@pytest.mark.parametrize("kind", ["bgr8", "yuyv", "nv21", "jpeg"])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_cable_one_pixel_wide_does_not_flicker(kind, axis):
    darkening = []
    for position in range(500, 516):
        bgr = np.full((1080, 1920, 3), 220, np.uint8)
        bgr.swapaxes(0, axis)[position] = 0
        picture = decode(compressed(bgr) if kind == "jpeg" else raw(bgr, kind), NEEDED)
        green = shrink(picture.pixels, NEEDED)[..., 1].astype(int)
        darkening.append((green[0, 0] - green).sum())
    assert min(darkening) > 0.8 * max(darkening) > 0


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (edited(raw(SMALL, "mono16"), encoding="16UC1"), "16UC1.*depth.*colour or grey topic"),
        (edited(raw(SMALL, "rgba8"), encoding="32FC1"), "32FC1.*depth"),
        (compressed(SMALL, ".png", "16UC1; compressedDepth"), "compressedDepth.*depth"),
        (SimpleNamespace(format="h264", data=b"junk"), "h264.*republish"),
        (SimpleNamespace(format="jpeg", data=b"\0\0\0\1\x67"), "H.264.*republish"),
        (edited(raw(SMALL), encoding="hsv"), "'hsv' is not supported"),
        (edited(raw(SMALL), width=60000, height=60000), "above the limit"),
    ],
)
def test_unusable_kinds_are_refused_by_name(message, words):
    with pytest.raises(UnsupportedFrameError, match=words):
        decode(message)


@pytest.mark.parametrize("side", [9000, 60000])
def test_a_png_that_claims_a_huge_size_is_refused_unread(side):
    data = bytearray(compressed(SMALL, ".png").data)
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(UnsupportedFrameError, match="above the limit"):
        decode(SimpleNamespace(format="png", data=data))


def test_4k_passes():
    assert decode(raw(cv2.resize(SMALL, (4096, 2160))), NEEDED).size == (4096, 2160)


@pytest.mark.parametrize(
    "message", [raw(SMALL), compressed(target_frame()), compressed(SMALL, ".png")]
)
def test_a_short_frame_is_an_error_and_prints_nothing(message, capfd):
    with pytest.raises(FrameError):
        decode(edited(message, data=message.data[: len(message.data) // 2]))
    assert capfd.readouterr().err == ""


def assert_picture_or_our_error(message, needed):
    try:
        picture = decode(message, needed)
    except FrameError:
        return
    assert picture.pixels.dtype == np.uint8
    assert shrink(picture.pixels, NEEDED).shape in ((96, 128), (96, 128, 3))


@given(
    encoding=st.sampled_from([*COLOUR_ENCODINGS, "mono8", "mono16"]) | st.text(max_size=6),
    width=st.integers(0, 20) | st.just(2**32 - 1),
    height=st.integers(0, 20),
    bytes_per_pixel=st.sampled_from([0, 1, 2, 3, 4, 6, 8]),
    padding=st.integers(0, 3),
    rows=st.sampled_from([0, 0.9, 1, 1, 1.5, 3]),
    needed=st.sampled_from([(1, 1), (3, 2), NEEDED]),
)
def test_malformed_raw_messages(encoding, width, height, bytes_per_pixel, padding, rows, needed):
    step = width * bytes_per_pixel + padding
    data = bytes(min(int(step * height * rows), 10**4))
    fields = {"encoding": encoding, "width": width, "height": height, "step": step, "data": data}
    assert_picture_or_our_error(SimpleNamespace(is_bigendian=0, **fields), needed)


@given(
    suffix=st.sampled_from([".jpg", ".png", ".bmp"]),
    edits=st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=5),
    length=st.none() | st.integers(0, 700),
)
def test_malformed_compressed_messages(suffix, edits, length):
    data = bytearray(compressed(SMALL, suffix).data)
    for position, value in edits:
        data[position % len(data)] = value
    assert_picture_or_our_error(SimpleNamespace(format="jpeg", data=data[:length]), NEEDED)


@pytest.mark.parametrize(("encoding", "order"), [("8UC3", np.s_[:]), ("rgb8", np.s_[::-1])])
def test_it_reads_what_cv_bridge_writes(encoding, order):
    bridge = pytest.importorskip("cv_bridge").CvBridge()
    message = bridge.cv2_to_imgmsg(np.ascontiguousarray(SMALL[..., order]))
    reference = bridge.imgmsg_to_cv2(message)[..., order]
    message.encoding = encoding
    np.testing.assert_array_equal(decode(message).pixels, reference)
