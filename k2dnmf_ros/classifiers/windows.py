"""The regions that a frame is judged by."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array


@dataclass(frozen=True)
class Window:
    """A square of pools that slides over the map."""

    side: int
    """0 for the whole frame."""
    stride: int = 1

    def pool(self, maps: Array) -> Array:
        """Return N x W x D: each part's strongest response within each window."""
        if not self.side:
            whole: Array = maps.reshape(len(maps), -1, maps.shape[-1]).max(axis=1, keepdims=True)
            return whole
        pooled = self._slide(self._slide(maps).swapaxes(1, 2)).swapaxes(1, 2)
        return pooled.reshape(len(maps), -1, maps.shape[-1])

    def _slide(self, maps: Array) -> Array:
        """Pool down the rows. The last window may be cut short, so that every row is covered."""
        rows = maps.shape[1]
        side = min(self.side, rows)
        count = -(-(rows - side) // self.stride) + 1
        shifts = [maps[:, shift :: self.stride][:, :count] for shift in range(side)]
        pooled: Array = shifts[0].copy(order="K")
        for shifted in shifts[1:]:
            covered = pooled[:, : shifted.shape[1]]
            np.maximum(covered, shifted, out=covered)
        return pooled
