"""Image files to pixels. The bytes decide the codec: drivers spell `format` in many ways."""

import io
import warnings
from types import SimpleNamespace

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from k2dnmf_ros.arrays import Array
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

_CODECS = ("JPEG", "PNG", "BMP", "PPM", "TIFF")
_H264_START_CODES = (b"\0\0\0\1", b"\0\0\1")


def decode_compressed(message: CompressedMessage, needed: Size) -> Picture:
    """Decode a CompressedImage; a JPEG is decoded no larger than it takes to cover `needed`."""
    refuse_kind(message.format)
    data = bytes(message.data)
    if data.startswith(_H264_START_CODES):
        refuse_kind(f"H.264 or H.265 data marked {message.format}")
    # image_transport compresses a Bayer mosaic as a grey picture, and names it in the format.
    source_encoding = message.format.partition(";")[0].strip().lower()
    is_mosaic = source_encoding.startswith("bayer_")
    picture = decode_file(data, FULL_SIZE if is_mosaic else needed)
    if not is_mosaic or picture.pixels.ndim == 3:
        return picture
    width, height = picture.size
    mosaic = SimpleNamespace(
        encoding=source_encoding.replace("16", "8"),
        width=width,
        height=height,
        step=width,
        is_bigendian=0,
        data=picture.pixels.tobytes(),
    )
    return decode_raw(mosaic, needed)


def decode_file(data: bytes, needed: Size) -> Picture:
    """Decode the bytes of an image file.

    Pillow reads the size before any pixel, and refuses a cut-off JPEG, which OpenCV 4.5 pads
    with grey. OpenCV decodes the other codecs, faster and at any bit depth.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=_CODECS)
            check_size(*image.size)
            if image.format in ("JPEG", "MPO"):
                return _decode_jpeg(image, needed)
            image.verify()
        pixels: Array | None = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYCOLOR)
    except FrameError:
        raise
    except Image.DecompressionBombError as error:
        raise UnsupportedFrameError(f"the frame is {TOO_LARGE}") from error
    except UnidentifiedImageError as error:
        raise FrameError(f"{len(data)} bytes that are not a JPEG or PNG image") from error
    except Exception as error:  # Codecs report damage through many unrelated types.
        raise FrameError(f"a damaged image: {one_line(error)}") from error
    if pixels is None:
        raise FrameError(f"a damaged {image.format} image")
    return Picture(pixels, image.size, str(image.format).lower())


def _decode_jpeg(image: Image.Image, needed: Size) -> Picture:
    width, height = image.size
    mode = "L" if image.mode == "L" else "RGB"
    image.draft(mode, needed)
    if "exif" in image.info:
        upright = ImageOps.exif_transpose(image)
        if upright.size != image.size:
            width, height = height, width
        image = upright
    pixels = np.asarray(image if image.mode == mode else image.convert(mode))
    return Picture(pixels if mode == "L" else pixels[..., ::-1], (width, height), "jpeg")
