"""Where a frame's tiles lie. Each tile is one column of K2DNMF."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size


@dataclass(frozen=True)
class Tiling:
    """Overlapping tiles, along the diagonals of square blocks that the row basis takes as one."""

    tile: Size
    stride: int
    diagonal: int = 1
    """Tiles in a block. Each lies one stride below and one to the right of the one before."""

    def grid(self, size: Size) -> Size:
        """Count the whole blocks across and down a frame."""
        across = (size[0] - self.tile[0]) // self.stride + 1
        down = (size[1] - self.tile[1]) // self.stride + 1
        return across // self.diagonal, down // self.diagonal

    def cut(self, frame: Array) -> Array:
        """Return each block's tiles x the blocks in reading order x a tile's values."""
        frame, (width, height), count = np.ascontiguousarray(frame), self.tile, self.diagonal
        across, down = self.grid((frame.shape[1], len(frame)))
        row, pixel = frame.strides[:2]
        lower, further = self.stride * row, self.stride * pixel
        # Each line of a tile is copied as one opaque item, which is much faster than by floats.
        lines: Array = np.ndarray(
            (count, down, across, height),
            f"V{width * pixel}",
            frame,
            strides=(lower + further, count * lower, count * further, row),
        )
        return lines.copy().view(frame.dtype).reshape(count, down * across, -1)
