"""The paper's method: a column is a whole column of grey pixels."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.factorisation.bases import Bases
from k2dnmf_ros.features.extractor import Features
from k2dnmf_ros.features.framing import Framing


def pixel_columns(frame: Array) -> Array:
    """Return A (n x m) for a grey uint8 frame (m x n): its pixels, from 0 to 1."""
    return np.ascontiguousarray(frame.T, np.float32) / np.float32(255)


@dataclass(frozen=True)
class ColumnExtractor:
    """K2DNMF as published."""

    framing: Framing
    bases: Bases

    @property
    def all_bases(self) -> tuple[Bases, ...]:
        """The one pair."""
        return (self.bases,)

    def transform(self, frame: Array) -> Features:
        """Return Y as a map of one row."""
        A = pixel_columns(self.framing.recolour(frame))
        return Features(self.bases.features(A[None]).T[None].copy(), A.T)
