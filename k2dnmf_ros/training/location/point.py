"""A point from frame labels alone."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Scaler
from k2dnmf_ros.classifiers.location.point import PointLocator
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.training.classifiers.finder import Penalty, fit_finder
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.location.cells import fit_cell_features
from k2dnmf_ros.training.variants import variants

_FRAMES = 180
_PENALTY = Penalty(0.02, 0.02)
_SHARPNESS = 0.7
"""Softer than the classifier's, so that all of a target counts and not just its best corner."""


def fit_point_locator(
    dataset: Dataset, target: int, maps: Array, extractor: Extractor, rng: np.random.Generator
) -> PointLocator:
    """Find, as the classifier finds windows, the single cells that tell the classes apart."""
    drawn = dataset.draw(_FRAMES, rng, dataset.weights[:, target])
    changed = [extractor.transform(each).map for each in variants(dataset.frames, drawn, rng)]
    sample = np.concatenate([maps[drawn], changed])
    cells = fit_cell_features(sample)
    X, labels = cells(sample), dataset.labels[np.tile(drawn, 2), target, None]
    unscaled = Scaler(np.zeros_like(X[0, 0]), np.ones_like(X[0, 0]))
    weights = np.full(labels.shape, 1 / len(X))
    finder = fit_finder(X, unscaled, labels, weights, _PENALTY, _SHARPNESS)
    return PointLocator(cells, finder.weights[0])
