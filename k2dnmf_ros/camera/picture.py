"""What the decoders take and give."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.errors import FrameError, UnsupportedFrameError

Size = tuple[int, int]
"""Width and height in pixels."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of a frame."""

MAX_PIXELS = 36_000_000
MAX_SIDE = 8192
FULL_SIZE: Size = (MAX_SIDE, MAX_SIDE)
TOO_LARGE = (
    f"above the limit of {MAX_PIXELS // 10**6} megapixels and {MAX_SIDE} pixels a side: "
    "lower the camera's resolution"
)


class RawMessage(Protocol):
    """The fields of sensor_msgs/Image, as rclpy and rosbags both present them."""

    height: int
    width: int
    encoding: str
    is_bigendian: int
    step: int
    data: Any


class CompressedMessage(Protocol):
    """The fields of sensor_msgs/CompressedImage."""

    format: str
    data: Any


@dataclass(frozen=True)
class Picture:
    """A decoded frame, perhaps smaller than the camera sent it."""

    pixels: Array
    """uint8: height x width x 3 in BGR order, or height x width for a grey camera."""
    size: Size
    """The size that the camera sent."""
    encoding: str
    bits: int = 0
    """How many bits of a 16-bit encoding were taken for the full range; 0 for other encodings."""
    remark: str = ""
    """What was lost on the way here, for the user to know."""


def check_size(width: int, height: int) -> None:
    """Refuse an empty or oversized frame before any memory is spent on it."""
    if width < 1 or height < 1:
        raise FrameError(f"the frame is empty ({width}x{height})")
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise UnsupportedFrameError(f"{width}x{height} frames are {TOO_LARGE}")


def check_image(image: object, name: str = "the image") -> Array:
    """Return a user's BGR or grey array as a picture's pixels, or refuse it."""
    wanted = f"{name} must be a uint8 array, height x width x 3 (BGR) or height x width"
    if not isinstance(image, np.ndarray):
        raise FrameError(f"{wanted}, not {type(image).__name__}")
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,)):
        raise FrameError(f"{wanted}, not {image.dtype} of shape {image.shape}")
    check_size(image.shape[1], len(image))
    return image[..., 0] if image.shape[2:] == (1,) else image


def refuse_kind(name: str) -> None:
    """Refuse depth and video streams by name, from an encoding or a format string."""
    lower = name.lower()
    if any(word in lower for word in ("depth", "16uc1", "16sc1", "32fc1", "64fc1")):
        raise UnsupportedFrameError(
            f"{name[:60]!r} is depth, not a picture: use the camera's colour or grey topic "
            "(a 16-bit grey camera must name its encoding mono16)"
        )
    if any(word in lower for word in ("264", "265", "hevc", "avc", "av1", "vp8", "vp9", "theora")):
        raise UnsupportedFrameError(
            f"{name[:60]!r} is a video codec (H.264 or the like), not single frames: "
            "republish it as raw or JPEG images and use that topic"
        )
