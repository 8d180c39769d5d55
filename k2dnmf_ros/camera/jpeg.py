"""JPEG to pixels. libjpeg paints what is missing grey, and neither Pillow nor OpenCV says so."""

import io
import re
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Picture, Size, check_size
from k2dnmf_ros.errors import FrameError

_START = re.compile(
    rb"\xff\xd8\xff[\xc0-\xfe].{0,66000}?\xff\xda\0(?:\x08\x01|\x0c\x03)", re.DOTALL
)
"""The start of an image and, after its tables, the start of a scan."""
_END = b"\xff\xd9"
_STANDARD_TABLE = bytes([0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125])
_FILL = 128
_JUNK = b"".join(bytes(range(255)) + bytes([0xFF, 0xD0 + restart]) for restart in range(8))


def is_jpeg(data: Any) -> bool:
    """Whether a buffer holds a JPEG file."""
    return _START.match(memoryview(data)) is not None


def decode_jpeg(data: bytes, needed: Size) -> Picture:
    """Decode no larger than it takes to cover `needed`. The end marker is optional."""
    stream = io.BytesIO(data)
    image: Image.Image = Image.open(stream, formats=["JPEG"])
    width, height = image.size
    check_size(width, height)
    body, is_doubtful = _body(data, stream.tell()) if image.format == "JPEG" else (data, False)
    image = _load(body, needed)
    pixels = np.asarray(image)
    if is_doubtful or (pixels[-1, -1] == _FILL).all():
        _check_whole(body, pixels, needed)
    if "exif" in image.info:
        upright = ImageOps.exif_transpose(image)
        if upright.size != image.size:
            width, height = height, width
        pixels = np.asarray(upright)
    return Picture(pixels if pixels.ndim == 2 else pixels[..., ::-1], (width, height), "jpeg")


def _body(data: bytes, first_scan: int) -> tuple[bytes, bool]:
    """Cut off the end marker and any padding, and say whether the ending was an unusual one."""
    # Between scans a table could hold these two bytes, so only a single scan is searched.
    is_single_scan = data.find(b"\xff\xda", first_scan, data.find(_END, first_scan)) < 0
    end = data.find(_END, first_scan) if is_single_scan else data.rfind(_END, first_scan)
    body = data if end < 0 else data[:end]
    # Zeros are valid codes. Only tables made for the picture spell a plain area in them.
    is_padded = body.endswith(bytes(64)) and (end < 0 or _STANDARD_TABLE in data[:first_scan])
    return body.rstrip(b"\0") + bytes(2) if is_padded else body, is_padded or end < 0


def _load(body: bytes, needed: Size) -> Image.Image:
    image = Image.open(io.BytesIO(body + _END), formats=["JPEG"])
    mode = "L" if image.mode == "L" else "RGB"
    image.draft(mode, needed)
    return image if image.mode == mode else image.convert(mode)


def _check_whole(body: bytes, pixels: Array, needed: Size) -> None:
    """Refuse a picture that junk after its data would change: its decoder ran out of data."""
    changed = (np.asarray(_load(body + _JUNK, needed)) != pixels).reshape(len(pixels), -1)
    # Some cameras always drop their last few bytes, which costs a corner.
    if changed[: len(pixels) * 15 // 16].any():
        raise FrameError("a damaged image: a JPEG whose lower part is lost")
