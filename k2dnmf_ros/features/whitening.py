"""A tile's pixels to a short column of comparable length."""

from dataclasses import dataclass

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.rows import unit_rows


@dataclass(frozen=True)
class Whitening:
    """Evens out the tiles' main directions, then brings each tile close to unit length."""

    matrix: Array
    """Tile values x kept directions."""
    softness: float
    """Tiles much weaker than this stay short, so that noise does not pass for structure."""

    def __call__(self, tiles: Array) -> Array:
        """Turn each tile, along the last axis, into a column."""
        return unit_rows(tiles @ self.matrix, self.softness)
