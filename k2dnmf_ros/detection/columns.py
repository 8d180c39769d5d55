"""A frame to the columns that are factorised: small tiles, or the paper's whole pixel columns."""

from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size

_LOG = np.log(np.arange(256) + 40.0).astype(np.float32)
"""The offset keeps the noise of a dark channel, red under water, from being magnified."""
_SURROUND = (17, 17)
_CONTRAST_FLOOR = 0.002
_BLOCK = 160
"""Tiles whitened at once: OpenBLAS multiplies small matrices without repacking them."""


def local_contrast(frame: Array) -> Array:
    """Remove gain, colour cast and haze from a uint8 frame.

    The log makes gain an offset, which goes with the local mean. Haze scales what is left, by
    a different amount in each channel, so each is divided by its own mean magnitude.
    """
    contrast: Array = cv2.LUT(frame, _LOG)
    contrast -= cv2.blur(contrast, _SURROUND)
    gains = [1 / (magnitude + _CONTRAST_FLOOR) for magnitude in cv2.mean(np.abs(contrast))]
    if frame.ndim == 2:
        return contrast * np.float32(gains[0])
    return cv2.transform(contrast, np.diag(gains[:3]))


@dataclass(frozen=True)
class Tiling:
    """How a frame is cut up. The paper's columns are tiles one pixel wide and a frame high."""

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


@dataclass(frozen=True)
class Whitening:
    """Evens out the tiles' main directions, then brings each tile close to unit length."""

    matrix: Array
    """Tile values x kept directions."""
    softness: float
    """Tiles much weaker than this stay short, so that noise does not pass for structure."""

    def __call__(self, tiles: Array) -> Array:
        """Return one column for each tile."""
        columns = np.empty((len(tiles), self.matrix.shape[1]), np.float32)
        for first in range(0, len(tiles), _BLOCK):
            block = slice(first, first + _BLOCK)
            np.matmul(tiles[block], self.matrix, out=columns[block])
        columns *= 1 / np.sqrt(np.einsum("ij,ij->i", columns, columns) + self.softness**2)[:, None]
        return columns


def columns_of(frame: Array, tiling: Tiling, whitening: Whitening | None) -> Array:
    """Return A (n x m, float32). Without whitening the columns are plain pixels from 0 to 1."""
    if whitening is None:
        return tiling.cut(frame).astype(np.float32) / np.float32(255)
    return whitening(tiling.cut(local_contrast(frame)))
