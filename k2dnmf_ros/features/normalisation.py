"""Removing gain, colour cast and haze from a frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array

_DARK = 48


@dataclass(frozen=True)
class Normalisation:
    """Turns pixels into contrast.

    The log makes gain and cast an offset, which goes with the mean. Haze scales what is left, by
    a different amount in each channel, so each is divided by its own mean magnitude.
    """

    log_offset: float
    """Keeps the noise of a dark channel, red under water, from being magnified."""
    mixing: Array
    """C x C: from the log of each of the camera's channels to the channels that are kept."""
    surround: int
    """The side of the square whose mean is subtracted, or 0 for the whole frame."""
    floor: float
    """Added to each magnitude, so that an empty frame stays empty."""
    coupling: float
    """The share of the first channel's magnitude that is added to the others'.

    A scene with hardly any colour then keeps its colour noise small beside its luminance.
    """
    port_margin: float
    """The share of the width, on each side, that the magnitudes leave out if the corners are dark.

    The rim of a round port would otherwise weaken the whole scene.
    """

    def __call__(self, frame: Array) -> Array:
        """Return the float32 contrast of a uint8 frame, in the frame's shape."""
        contrast: Array = cv2.transform(cv2.LUT(frame, self._log), self.mixing)
        if self.surround:
            contrast -= cv2.blur(contrast, (self.surround, self.surround))
        else:
            contrast = cv2.subtract(contrast, cv2.mean(contrast))  # type: ignore[call-overload]
        margin = int(self.port_margin * frame.shape[1]) if _has_dark_corners(frame) else 0
        inner = contrast[:, margin : frame.shape[1] - margin]
        first, second, third, _ = cv2.mean(np.abs(inner))
        floor = self.floor + self.coupling * first
        magnitudes = first + self.floor, second + floor, third + floor
        return cv2.transform(contrast, self._identity / magnitudes[: len(self.mixing)])

    @cached_property
    def _identity(self) -> Array:
        return np.eye(len(self.mixing))

    @cached_property
    def _log(self) -> Array:
        return np.log(np.arange(256) + self.log_offset).astype(np.float32)


def _has_dark_corners(frame: Array) -> bool:
    return max(frame[:: len(frame) - 1, :: frame.shape[1] - 1].tobytes()) <= _DARK
