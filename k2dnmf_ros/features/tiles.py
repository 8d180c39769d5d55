"""The tile method: a column is a small whitened tile, and the row basis pools nearby tiles."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.camera.shrink import halved
from k2dnmf_ros.factorisation.bases import Bases
from k2dnmf_ros.features.extractor import Features
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.features.normalisation import Normalisation
from k2dnmf_ros.features.tiling import Tiling
from k2dnmf_ros.features.whitening import Whitening


@dataclass(frozen=True)
class Scale:
    """One factorisation, of the frame at one resolution."""

    halvings: int
    normalisation: Normalisation
    tiling: Tiling
    whitening: Whitening
    bases: Bases

    def contrast(self, frame: Array) -> Array:
        """Shrink and normalise a frame."""
        return self.normalisation(halved(frame, self.halvings))

    def columns(self, contrast: Array) -> Array:
        """Return A (n x m)."""
        return self.whitening(self.tiling.cut(contrast))


@dataclass(frozen=True)
class TileExtractor:
    """The parts of every scale, side by side on one grid of pools."""

    framing: Framing
    scales: tuple[Scale, ...]
    """The finest comes first."""
    grid: Size
    """Pools across and down."""
    square_roots: int
    """How often the square root of Y is taken, to undo the kernel's steepness; 0 for its log."""
    floor: float
    """Added to Y first."""

    @property
    def all_bases(self) -> tuple[Bases, ...]:
        """One pair for each scale."""
        return tuple(scale.bases for scale in self.scales)

    def transform(self, frame: Array) -> Features:
        """Return the map of compressed responses."""
        frame = self.framing.recolour(frame)
        contrasts = [scale.contrast(frame) for scale in self.scales]
        Y = np.hstack(
            [
                scale.bases.features(scale.columns(contrast)).T
                for scale, contrast in zip(self.scales, contrasts, strict=True)
            ]
        )
        Y += np.float32(self.floor)
        if not self.square_roots:
            np.log(Y, out=Y)
        for _ in range(self.square_roots):
            np.sqrt(Y, out=Y)
        return Features(Y.reshape(self.grid[1], self.grid[0], -1), contrasts[0])
