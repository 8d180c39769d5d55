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


def fit_point_locator(
    dataset: Dataset, target: int, maps: Array, extractor: Extractor, rng: np.random.Generator
) -> PointLocator:
    """Find, as the classifier finds windows, the single cells that tell the classes apart."""
    drawn = dataset.draw(_FRAMES, rng, dataset.weights[:, target])
    varied = drawn[::2]
    changed = [extractor.transform(each).map for each in variants(dataset.frames, varied, rng)]
    sample = np.concatenate([maps[drawn], changed])
    cells = fit_cell_features(sample)
    X, labels = cells(sample), dataset.labels[np.append(drawn, varied), target, None]
    unscaled = Scaler(np.zeros_like(X[0, 0]), np.ones_like(X[0, 0]))
    finder = fit_finder(X, unscaled, labels, np.full(labels.shape, 1 / len(X)), _PENALTY)
    return PointLocator(cells, finder.weights[0])
