"""Image files to pixels. The bytes decide the codec: drivers spell `format` in many ways."""

import io
import re
import warnings
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.bit_depth import to_bytes
from k2dnmf_ros.camera.jpeg import decode_jpeg
from k2dnmf_ros.camera.picture import (
    FULL_SIZE,
    TOO_LARGE,
    CompressedMessage,
    Picture,
    Size,
    check_size,
    refuse_kind,
)
from k2dnmf_ros.camera.raw import decode_raw
from k2dnmf_ros.errors import FrameError, UnsupportedFrameError, one_line

_OTHER_CODECS = ("PNG", "BMP", "PPM", "TIFF", "WEBP")
_H264_START_CODES = (b"\0\0\0\1", b"\0\0\1")
_TRANSPORT_FORMAT = re.compile(r"\s*(\w*)\s*(?:;\s*(\w*)\s*compressed\s*(\w*))?")
"""image_transport's "SOURCE; CODEC compressed STORED", where STORED may be empty."""
_COLOUR_LOST = (
    "image_transport makes a Bayer camera grey when it compresses it as JPEG; for colour, "
    "use the raw topic, PNG, or image_proc's image_color"
)


def decode_compressed(message: CompressedMessage, needed: Size) -> Picture:
    """Decode a CompressedImage; a JPEG is decoded no larger than it takes to cover `needed`."""
    refuse_kind(message.format)
    data = bytes(message.data)
    if data.startswith(_H264_START_CODES):
        refuse_kind(f"H.264 or H.265 data marked {message.format}")
    source, codec, stored = _TRANSPORT_FORMAT.findall(message.format.lower())[0]
    is_bayer = source.startswith("bayer_")
    if is_bayer and codec == "jpeg" and stored.startswith("mono"):
        return replace(decode_file(data, needed), remark=_COLOUR_LOST)
    picture = decode_file(data, FULL_SIZE if is_bayer else needed)
    if picture.pixels.ndim == 2:
        return _demosaiced(picture, source, needed) if is_bayer else picture
    # OpenCV wrote the file, taking whatever it was given for BGR. TIFF is given the source as is.
    if (stored or (source if codec == "tiff" else "")).startswith("rgb"):
        return replace(picture, pixels=picture.pixels[..., ::-1])
    return picture


def _demosaiced(picture: Picture, encoding: str, needed: Size) -> Picture:
    width, height = picture.size
    mosaic = SimpleNamespace(
        encoding=encoding.replace("16", "8"),
        width=width,
        height=height,
        step=width,
        is_bigendian=0,
        data=picture.pixels.tobytes(),
    )
    return replace(decode_raw(mosaic, needed), bits=picture.bits)


def decode_file(data: bytes, needed: Size) -> Picture:
    """Decode the bytes of an image file.

    Pillow reads the size before any pixel, and decodes a JPEG at a fraction of its size.
    OpenCV decodes the other codecs, faster and at any bit depth.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if data.startswith(b"\xff\xd8"):
                return decode_jpeg(data, needed)
            image = Image.open(io.BytesIO(data), formats=_OTHER_CODECS)
            check_size(*image.size)
            image.verify()
        flags = cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH
        values: Array | None = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except FrameError:
        raise
    except Image.DecompressionBombError as error:
        raise UnsupportedFrameError(f"the frame is {TOO_LARGE}") from error
    except UnidentifiedImageError as error:
        raise FrameError(f"{len(data)} bytes that are not a JPEG or PNG image") from error
    except Exception as error:  # Codecs report damage through many unrelated types.
        raise FrameError(f"a damaged image: {one_line(error)}") from error
    if values is None:
        raise FrameError(f"a damaged {image.format} image")
    if values.dtype not in (np.uint8, np.uint16):
        raise UnsupportedFrameError(f"a {image.format} image of {values.dtype}: use 8 or 16 bits")
    pixels, bits = to_bytes(values, np.asarray)
    return Picture(pixels, image.size, str(image.format).lower(), bits)
