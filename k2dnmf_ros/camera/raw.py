"""sensor_msgs/Image to pixels.

cv_bridge cannot do this job: it misreads padded rows, lacks several YUV layouts, and the
offline tools have no ROS.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Picture, RawMessage, Size, check_size, refuse_kind
from k2dnmf_ros.camera.shrink import halved, halvings
from k2dnmf_ros.errors import FrameError, UnsupportedFrameError


def _grey(pixels: Array, _: Size) -> Array:
    return pixels[..., 0]


def _bgr(pixels: Array, _: Size) -> Array:
    return pixels


def _rgb(pixels: Array, _: Size) -> Array:
    return pixels[..., ::-1]


def _with_alpha(code: int, pixels: Array, needed: Size) -> Array:
    times = halvings(pixels.shape[1], pixels.shape[0], needed)
    return cv2.cvtColor(halved(pixels, times), code)


def _bayer(order: str, code: int, pixels: Array, needed: Size) -> Array:
    mosaic = pixels[..., 0]
    height, width = mosaic.shape[0] // 2, mosaic.shape[1] // 2
    if min(width // needed[0], height // needed[1]) < 4:
        return cv2.cvtColor(mosaic, code)
    # Each 2x2 cell becomes one pixel. Its colours then sit half a cell apart, which only
    # vanishes when the picture is shrunk much further.
    even, odd = (
        cv2.split(mosaic[row : 2 * height : 2, : 2 * width].reshape(height, width, 2))
        for row in (0, 1)
    )
    sites = [*even, *odd]
    green = cv2.addWeighted(sites[order.index("g")], 0.5, sites[order.rindex("g")], 0.5, 0)
    return cv2.merge([sites[order.index("b")], green, sites[order.index("r")]])


def _yuv422(code: int, pixels: Array, needed: Size) -> Array:
    pairs: Array = pixels.reshape(len(pixels), -1, 4)
    pairs = halved(pairs, halvings(pairs.shape[1], len(pairs), needed))
    return cv2.cvtColor(pairs.reshape(len(pairs), -1, 2), code)


def _yuv420(code: int, pixels: Array, needed: Size) -> Array:
    height, width = len(pixels) * 2 // 3, pixels.shape[1]
    times = halvings(width // 2, height // 2, needed)
    chroma = halved(pixels[height:].reshape(height // 2, width // 2, 2), times)
    luma = halved(pixels[:height, :, 0], times)[: 2 * len(chroma), : 2 * chroma.shape[1]]
    return cv2.cvtColor(np.vstack([luma, chroma.reshape(len(chroma), -1)]), code)


@dataclass(frozen=True)
class _Layout:
    convert: Callable[[Array, Size], Array]
    channels: int = 1
    depth: int = 1
    """Bytes per channel."""
    block: Size = (1, 1)
    """Width and height must be multiples of this."""
    rows_per_line: float = 1
    smallest: int = 1


# OpenCV names a Bayer order after the second row's second and third pixels; ROS after the corner.
_BAYER_CODES = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}


def _layouts() -> dict[str, _Layout]:
    table = {}
    for depth, bits in ((1, 8), (2, 16)):
        table[f"mono{bits}"] = _Layout(_grey, 1, depth)
        table[f"bgr{bits}"] = _Layout(_bgr, 3, depth)
        table[f"rgb{bits}"] = _Layout(_rgb, 3, depth)
        table[f"bgra{bits}"] = _Layout(partial(_with_alpha, cv2.COLOR_BGRA2BGR), 4, depth)
        table[f"rgba{bits}"] = _Layout(partial(_with_alpha, cv2.COLOR_RGBA2BGR), 4, depth)
        for order, code in _BAYER_CODES.items():
            convert = partial(_bayer, order, code)
            table[f"bayer_{order}{bits}"] = _Layout(convert, 1, depth, smallest=3)
    table["uyvy"] = _Layout(partial(_yuv422, cv2.COLOR_YUV2BGR_UYVY), 2, block=(2, 1))
    table["yuyv"] = _Layout(partial(_yuv422, cv2.COLOR_YUV2BGR_YUYV), 2, block=(2, 1))
    for name, code in (("nv21", cv2.COLOR_YUV2BGR_NV21), ("nv12", cv2.COLOR_YUV2BGR_NV12)):
        table[name] = _Layout(partial(_yuv420, code), block=(2, 2), rows_per_line=1.5)
    aliases = {
        "8uc1": "mono8",
        "8uc3": "bgr8",
        "8uc4": "bgra8",
        "16uc3": "bgr16",
        "16uc4": "bgra16",
        "yuv422": "uyvy",
        "yuv422_yuy2": "yuyv",
    }
    return table | {alias: table[name] for alias, name in aliases.items()}


_LAYOUTS = _layouts()


def decode_raw(message: RawMessage, needed: Size) -> Picture:
    """Decode an Image, no larger than it takes to cover `needed` where that saves work."""
    name, width, height = message.encoding, message.width, message.height
    layout = _LAYOUTS.get(name.strip().lower())
    if layout is None:
        refuse_kind(name)
        raise UnsupportedFrameError(
            f"encoding {name[:60]!r} is not supported: have the camera publish bgr8, rgb8, "
            "mono8, Bayer, YUV 4:2:2, nv21 or JPEG"
        )
    check_size(width, height)
    if width % layout.block[0] or height % layout.block[1] or min(width, height) < layout.smallest:
        raise FrameError(f"a {name} frame cannot be {width}x{height}")

    data = np.frombuffer(message.data, np.uint8)
    rows = int(height * layout.rows_per_line)
    row_bytes = width * layout.channels * layout.depth
    step = message.step
    # Hand-written drivers leave step at zero, or give it in pixels. A buffer of exactly the
    # packed size can be read in one way only.
    if len(data) == rows * row_bytes and (step < row_bytes or step * height == len(data)):
        step = row_bytes
    if step < row_bytes or not step * (rows - 1) + row_bytes <= len(data) < step * (rows + 1):
        raise FrameError(
            f"a {width}x{height} {name} frame with step {message.step} needs "
            f"{max(step, row_bytes) * rows} bytes, but has {len(data)}"
        )
    # Of a 16-bit value only the high byte is kept.
    high_byte = 1 if layout.depth == 2 and not message.is_bigendian else 0
    strides = (step, layout.channels * layout.depth, layout.depth)
    pixels: Array = np.ndarray((rows, width, layout.channels), np.uint8, data, high_byte, strides)
    if layout.depth == 2:
        pixels = np.ascontiguousarray(pixels)
    return Picture(layout.convert(pixels, needed), (width, height), name)
