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
from k2dnmf_ros.camera.bit_depth import to_bytes
from k2dnmf_ros.camera.picture import Picture, RawMessage, Size, check_size, refuse_kind
from k2dnmf_ros.camera.shrink import halved, halvings
from k2dnmf_ros.errors import FrameError, UnsupportedFrameError

# ITU-R BT.601 in video range, as OpenCV converts the other YUV layouts. Rows are B, G and R.
_YUV_TO_BGR = np.array([[1.164, 2.018, 0], [1.164, -0.391, -0.813], [1.164, 0, 1.596]])
_YUV_ZERO = (16, 128, 128)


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


def _nv24(pixels: Array, needed: Size) -> Array:
    height, width, step = len(pixels) // 3, pixels.shape[1], pixels.strides[0]
    # A row of U and V pairs takes two steps, with all its padding at the end.
    chroma = np.lib.stride_tricks.as_strided(pixels[height:], (height, width, 2), (2 * step, 2, 1))
    times = halvings(width, height, needed)
    yuv = np.dstack([halved(pixels[:height, :, 0], times), halved(chroma, times)])
    return cv2.transform(yuv, np.column_stack([_YUV_TO_BGR, -_YUV_TO_BGR @ _YUV_ZERO]))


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
    is_yuv: bool = False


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
    yuv = partial(_Layout, is_yuv=True)
    for name, code in (("uyvy", cv2.COLOR_YUV2BGR_UYVY), ("yuyv", cv2.COLOR_YUV2BGR_YUYV)):
        table[name] = yuv(partial(_yuv422, code), 2, block=(2, 1))
    for name, code in (("nv21", cv2.COLOR_YUV2BGR_NV21), ("nv12", cv2.COLOR_YUV2BGR_NV12)):
        table[name] = yuv(partial(_yuv420, code), block=(2, 2), rows_per_line=1.5)
    table["nv24"] = yuv(_nv24, rows_per_line=3)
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
            "mono8, Bayer, YUV or JPEG"
        )
    check_size(width, height)
    if width % layout.block[0] or height % layout.block[1] or min(width, height) < layout.smallest:
        raise FrameError(f"a {name} frame cannot be {width}x{height}")

    values = _values(message, layout)
    # No colour is zero in Y, U and V alike: it is a buffer that the camera never filled.
    if layout.is_yuv and not values[-1].any():
        raise FrameError(f"a {name} frame whose last rows were lost")
    pixels, bits = to_bytes(values, lambda each: layout.convert(each, needed))
    return Picture(pixels, (width, height), name, bits)


def _values(message: RawMessage, layout: _Layout) -> Array:
    """View the data as rows x width x channels."""
    width, height, step = message.width, message.height, message.step
    data = np.frombuffer(message.data, np.uint8)
    rows = int(height * layout.rows_per_line)
    row_bytes = width * layout.channels * layout.depth
    # Hand-written drivers leave step at zero, or give it in pixels, or count the chroma planes
    # in. A buffer of exactly the packed size can be read in one way only.
    is_packed = len(data) == rows * row_bytes
    if is_packed and (step < row_bytes or layout.rows_per_line > 1):
        step = row_bytes
    if step < row_bytes or not step * (rows - 1) + row_bytes <= len(data) < step * (rows + 1):
        raise FrameError(
            f"a {width}x{height} {message.encoding} frame with step {message.step} needs "
            f"{max(step, row_bytes) * rows} bytes, but has {len(data)}"
        )
    kind = f"{'>' if message.is_bigendian else '<'}u{layout.depth}"
    strides = (step, layout.channels * layout.depth, layout.depth)
    return np.ndarray((rows, width, layout.channels), kind, data, 0, strides)
