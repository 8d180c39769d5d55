"""The principal components by which a locator describes cells."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Scaler
from k2dnmf_ros.classifiers.location.cells import CellFeatures, Projection
from k2dnmf_ros.classifiers.windows import dilated

_OWN, _AROUND = 32, 32
_MAPS = 48


def fit_cell_features(maps: Array) -> CellFeatures:
    """Learn both projections from an even share of the maps."""
    maps = maps[:: len(maps) // _MAPS + 1]
    return CellFeatures(_projection(maps, _OWN), _projection(dilated(maps), _AROUND))


def _projection(maps: Array, count: int) -> Projection:
    X = maps.reshape(-1, maps.shape[-1])
    scaler = Scaler.of(X)
    standard = scaler(X)
    variances, directions = np.linalg.eigh((standard.T @ standard).astype(float) / len(X))
    # Half way to whitening: the weak directions count for more, but not as much as the strong.
    scaled = (directions * np.maximum(variances, 1e-2) ** -0.25)[:, ::-1][:, :count]
    matrix = np.ascontiguousarray(scaled / scaler.spread[:, None], np.float32)
    return Projection(matrix, scaler.mean @ matrix)
