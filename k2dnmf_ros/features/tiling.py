"""Cutting a frame into the columns that are factorised."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size


@dataclass(frozen=True)
class Tiling:
    """Overlapping tiles on a regular grid."""

    tile: Size
    stride: int

    def grid(self, size: Size) -> Size:
        """Count the tiles across and down a frame."""
        across, down = ((size[axis] - self.tile[axis]) // self.stride + 1 for axis in (0, 1))
        return across, down

    def cut(self, frame: Array) -> Array:
        """Return the tiles in reading order, one to a row (n x m)."""
        frame = np.ascontiguousarray(frame)
        across, down = self.grid((frame.shape[1], len(frame)))
        row, pixel = frame.strides[:2]
        # Each line of a tile is copied as one opaque item, which is much faster than by floats.
        lines: Array = np.ndarray(
            (down, across, self.tile[1]),
            f"V{self.tile[0] * pixel}",
            frame,
            strides=(self.stride * row, self.stride * pixel, row),
        )
        return lines.copy().view(frame.dtype).reshape(across * down, -1)
