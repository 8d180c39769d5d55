"""Whether a camera still takes pictures, or only its driver still sends them."""

from collections import deque

import cv2

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.captions import could_be_captions

_BUFFERS = 4
"""A driver whose camera has died may go round its ring of buffers."""


class Freshness:
    """A picture is fresh if it differs at all from the last few, outside any captions.

    Any threshold would be wrong: of a still scene's noise, H.264 may leave one level in one block.
    """

    def __init__(self) -> None:
        self._frames: deque[Array] = deque(maxlen=_BUFFERS)
        self._fresh_at: float | None = None
        self._is_repeat = False

    def see(self, frame: Array, now: float) -> None:
        """Take a fitted frame."""
        is_first = not self._frames and self._fresh_at is not None
        self._is_repeat = is_first or any(
            each.shape == frame.shape and could_be_captions(cv2.absdiff(each, frame))
            for each in self._frames
        )
        self._frames.append(frame.copy())
        if not self._is_repeat:
            self._fresh_at = now

    def reframe(self) -> None:
        """Expect frames of another crop or size. The first of them will prove nothing."""
        self._frames.clear()

    def is_frozen(self, now: float, timeout: float) -> bool:
        """Whether the picture has stayed the same for `timeout` seconds; never if that is 0."""
        return self._is_repeat and self._fresh_at is not None and 0 < timeout < now - self._fresh_at
