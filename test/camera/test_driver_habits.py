"""What real drivers and image_transport send, and what a bad link makes of it."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from k2dnmf_ros.camera.compressed import decode_file
from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.errors import FrameError
from support.frames import compressed, edited, noisy, raw, target_frame

NEEDED = (128, 96)
END = b"\xff\xd9"
JPEG_KINDS = {
    "plain": [],
    "restarts": [cv2.IMWRITE_JPEG_RST_INTERVAL, 20],
    "optimised": [cv2.IMWRITE_JPEG_OPTIMIZE, 1],
    "progressive": [cv2.IMWRITE_JPEG_PROGRESSIVE, 1],
}


def jpeg(kind="plain", bgr=None):
    return cv2.imencode(".jpg", target_frame() if bgr is None else bgr, JPEG_KINDS[kind])[
        1
    ].tobytes()


def pixels(data):
    return decode_file(data, NEEDED).pixels


@pytest.mark.parametrize("encoding", ["mono16", "rgb16", "rgba16", "bayer_rggb16"])
@pytest.mark.parametrize("bits", [10, 12])
@pytest.mark.parametrize("big_endian", [False, True])
def test_ten_and_twelve_bits_give_the_pixels_of_sixteen(encoding, bits, big_endian):
    picture = decode(raw(target_frame(), encoding, 1, big_endian, bits))
    np.testing.assert_array_equal(picture.pixels, decode(raw(target_frame(), encoding)).pixels)
    assert picture.bits == bits


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_twelve_bits_in_a_file(suffix):
    message = compressed(target_frame().astype(np.uint16) << 4, suffix)
    np.testing.assert_array_equal(decode(message).pixels, target_frame())


@pytest.mark.parametrize(
    "values",
    [
        target_frame().astype(np.uint16) * 40,
        (target_frame() >> 4).astype(np.uint16) << 8,
        (target_frame() >> 4).astype(np.uint16) * 257,
        noisy(np.full((240, 320, 3), 90, np.uint8), 0, 15).astype(np.uint16) * 7,
    ],
    ids=["dim", "8 bits shifted", "8 bits stretched", "lights out"],
)
def test_a_dark_sixteen_bit_frame_stays_dark(values):
    message = edited(raw(target_frame(), "bgr16"), data=values.astype("<u2").tobytes())
    np.testing.assert_array_equal(decode(message).pixels, values >> 8)


@pytest.mark.parametrize("kind", JPEG_KINDS)
@pytest.mark.parametrize("padding", [0, 500])
def test_a_whole_jpeg_needs_no_end_marker(kind, padding):
    np.testing.assert_array_equal(pixels(jpeg(kind)[:-2] + bytes(padding)), pixels(jpeg(kind)))


@pytest.mark.parametrize("kind", ["plain", "restarts", "optimised"])
@pytest.mark.parametrize("ending", [END, b"", END + bytes(500), bytes(50_000)], ids=range(4))
@pytest.mark.parametrize("share", [0.3, 0.5, 0.8])
def test_a_jpeg_that_lost_its_lower_part_is_a_bad_frame(kind, ending, share):
    with pytest.raises(FrameError, match="lower part is lost"):
        pixels(jpeg(kind)[: int(share * len(jpeg(kind)))] + ending)


def test_so_is_one_cut_at_a_restart_or_zeroed_or_with_a_hole():
    data = jpeg("restarts")
    plain, half = jpeg(), len(jpeg()) // 2
    for damaged in (
        data[: data.index(b"\xff\xd5", 700)] + END,
        plain[:half] + bytes(half) + END,
        plain[:half] + b"\xff" + END,
        plain[: half // 2] + plain[half:],
    ):
        with pytest.raises(FrameError, match="lower part is lost"):
            pixels(damaged)


@pytest.mark.parametrize("kind", JPEG_KINDS)
def test_a_scene_that_really_is_grey_below_is_whole(kind):
    bgr = target_frame().copy()
    bgr[120:] = 128
    assert (pixels(jpeg(kind, bgr))[-1] == 128).all()


@pytest.mark.parametrize("encoding", ["yuyv", "nv12", "nv24"])
def test_a_yuv_buffer_that_was_half_filled_is_a_bad_frame(encoding):
    data = raw(target_frame(), encoding).data
    with pytest.raises(FrameError, match="rows were lost"):
        decode(
            edited(
                raw(target_frame(), encoding), data=data[: len(data) // 2].ljust(len(data), b"\0")
            )
        )


@pytest.mark.parametrize("length", [0, 320 * 240 * 2])
def test_usb_cams_raw_mjpeg(length):
    message = edited(raw(target_frame(), "yuv422"), data=jpeg().ljust(length, b"\0"))
    np.testing.assert_array_equal(decode(message, NEEDED).pixels, pixels(jpeg()))


def test_raw_pixels_that_happen_to_start_like_a_jpeg():
    bgr = target_frame().copy()
    bgr[0, :2] = (255, 216, 255), (224, 0, 16)
    np.testing.assert_array_equal(decode(raw(bgr)).pixels, bgr)


@pytest.mark.parametrize(
    ("suffix", "format", "stored"),
    [
        (".tiff", "rgb8; tiff compressed ", np.s_[::-1]),
        (".tiff", "bgr8; tiff compressed ", np.s_[:]),
        (".png", "bgr8; png compressed rgb8", np.s_[::-1]),
        (".jpg", "rgb8; jpeg compressed rgb8", np.s_[::-1]),
        (".webp", "webp", np.s_[:]),
    ],
)
def test_red_and_blue_stay_apart(suffix, format, stored):
    picture = decode(compressed(target_frame()[..., stored], suffix, format))
    assert np.abs(picture.pixels.astype(int) - target_frame()).mean() < 4


def test_a_bayer_camera_that_image_transport_made_grey():
    data = jpeg(bgr=cv2.cvtColor(target_frame(), cv2.COLOR_BGR2GRAY))
    picture = decode(
        SimpleNamespace(format="bayer_rggb8; jpeg compressed mono8", data=data), NEEDED
    )
    np.testing.assert_array_equal(picture.pixels, pixels(data))
    assert "grey" in picture.remark
