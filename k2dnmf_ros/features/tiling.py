"""Cutting a frame into the columns that are factorised."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size


@dataclass(frozen=True)
class Tiling:
    """Overlapping tiles on a regular grid, gathered into square blocks of neighbours."""

    tile: Size
    stride: int
    block: int = 1
    """Tiles along a block's side."""

    def grid(self, size: Size) -> Size:
        """Count the whole blocks across and down a frame."""
        across, down = ((size[axis] - self.tile[axis]) // self.stride + 1 for axis in (0, 1))
        return across // self.block, down // self.block

    def cut(self, frame: Array) -> Array:
        """Return a view of the tiles: rows x tiles x m. `in_blocks` sorts out each row's order."""
        frame, block, (width, height) = np.ascontiguousarray(frame), self.block, self.tile
        across, down = self.grid((frame.shape[1], len(frame)))
        row, pixel = frame.strides[:2]
        line, step = width * pixel, self.stride * pixel
        # The frame is copied as upright strips, in which every tile is one run of values. Each line
        # goes as one opaque item, which is much faster than by floats.
        shape, strides = (block, across, len(frame)), (step, block * step, row)
        strips: Array = np.ndarray(shape, f"V{line}", frame, strides=strides).copy()
        return np.ndarray(
            (down * block, block * across, height * line // frame.itemsize),
            frame.dtype,
            strips,
            strides=(self.stride * line, len(frame) * line, frame.itemsize),
        )

    def in_blocks(self, cut: Array) -> Array:
        """Regroup what was cut as blocks down x each block's tiles x blocks across x m."""
        return cut.reshape(len(cut) // self.block, self.block**2, -1, cut.shape[2])
