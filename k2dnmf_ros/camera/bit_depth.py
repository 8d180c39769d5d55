"""16-bit encodings to 8 bits. Many drivers put 10 or 12 bits in them, and no field says so."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.blankness import is_featureless
from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.camera.shrink import shrink

_DEPTHS = (10, 12, 16)
"""Not 14: a 16-bit scene at a quarter of full exposure is too common."""
_PREVIEW = (128, 96)


def to_bytes(values: Array, convert: Callable[[Array], Array]) -> tuple[Array, int]:
    """Scale 16-bit values by the depth that they seem to have, and `convert` the bytes to pixels.

    Returns the pixels and that depth, which is 0 if the values were bytes already.
    """
    if values.itemsize == 1:
        return convert(values), 0
    values = np.require(values, np.uint16, ["C", "A"])
    # Machine-vision cameras write a time stamp into their first pixels.
    peak = int(values[min(1, len(values) - 1) :: 3].max())
    bits = next(depth for depth in _DEPTHS if peak < 2**depth)
    # Dark 16-bit values whose low byte is empty, or a copy of the high one, began as 8 bits.
    if bits < 16 and not ((values & 255).any() and (values % 257).any()):
        bits = 16
    # Rounds down, as a shift does, but saturates.
    scaled = cv2.convertScaleAbs(values.reshape(len(values), -1), None, 2.0 ** (8 - bits), -0.499)
    pixels = convert(scaled.reshape(values.shape))
    if bits < 16 and _shows_nothing(pixels):
        # Darkness tells nothing of the depth, and brightened it would pass for water.
        return pixels >> (16 - bits), 16
    return pixels, bits


def _shows_nothing(pixels: Array) -> bool:
    return is_featureless(shrink(pixels, _PREVIEW))


class DepthMemory:
    """One camera's depth. A frame alone cannot tell a dark scene from a shallower camera."""

    def __init__(self) -> None:
        self._camera: tuple[Size, str] | None = None
        self._bits = 0

    def settle(self, picture: Picture) -> Picture:
        """Rescale a picture to the greatest depth that its camera has shown a scene in."""
        if not picture.bits:
            return picture
        if self._camera != (picture.size, picture.encoding):
            self._camera, self._bits = (picture.size, picture.encoding), 0
        if picture.bits > self._bits and not _shows_nothing(picture.pixels):
            self._bits = picture.bits
        if picture.bits >= self._bits:
            return picture
        pixels = picture.pixels >> (self._bits - picture.bits)
        return replace(picture, pixels=pixels, bits=self._bits)
