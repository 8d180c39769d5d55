"""How far held-out frames lie from their nearest training frame."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes


def held_out_distances(X: Array, folds: Array, prototypes: Array, their_folds: Array) -> Array:
    """Return each row's distance to the nearest prototype of another fold."""
    squared = Prototypes(prototypes).squared_distances(X)
    squared[folds[:, None] == their_folds] = np.inf
    distances: Array = np.sqrt(squared.min(axis=1))
    return distances


def reach(distances: Array, percentile: float, floor: float) -> float:
    """Take a percentile, kept above a floor: a still camera's held-out frames are copies."""
    known = distances[np.isfinite(distances)]
    return max(float(np.percentile(known, percentile)) if len(known) else 0, floor)
