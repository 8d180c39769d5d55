"""Learning what the training footage's water looks like."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler
from k2dnmf_ros.classifiers.novelty import SCENE_VECTORS, SceneTest
from k2dnmf_ros.training.classifiers.neighbours import held_out_distances, reach
from k2dnmf_ros.training.dataset import Dataset

_MOST_PROTOTYPES = 512
_PERCENTILE = 90
_SMALLEST_COLOUR_RADIUS = 0.05
_NEW_SHARE, _FEWEST_SAMPLES = 0.9, 8


def fit_scene_tests(dataset: Dataset, maps: Array, among: Array) -> tuple[SceneTest, ...]:
    """Learn the scenes of the examples at these indices, by their colour and by their texture."""
    chosen = among[np.unique(np.linspace(0, len(among) - 1, _MOST_PROTOTYPES).round().astype(int))]
    tests = []
    for vector in ("colour", "mean parts"):
        X = np.array([SCENE_VECTORS[vector](dataset.frames[i], maps[i]) for i in among])
        scaler, floor = Scaler.of(X), 0.2 * X.shape[1] ** 0.5
        if vector == "colour":
            # A log is a scale of its own, whatever the footage's spread.
            scaler, floor = Scaler(scaler.mean, np.ones_like(X[0])), _SMALLEST_COLOUR_RADIUS
        X = scaler(X)
        prototypes = X[np.searchsorted(among, chosen)]
        distances = held_out_distances(X, dataset.folds[among], prototypes, dataset.folds[chosen])
        radius = reach(distances, _PERCENTILE, floor)
        tests.append(SceneTest(vector, scaler, Prototypes(prototypes), radius))
    return tuple(tests)


def only_background(dataset: Dataset, maps: Array) -> list[int]:
    """List the recordings of water in which no target was ever seen."""
    has_target = np.isin(dataset.recordings, dataset.recordings[dataset.is_target])
    if has_target.all():
        return []
    tests, found = fit_scene_tests(dataset, maps, np.flatnonzero(has_target)), []
    for recording in np.unique(dataset.recordings[~has_target]):
        is_new = [
            all(test.is_novel(dataset.frames[index], maps[index]) for test in tests)
            for index in np.flatnonzero(dataset.recordings == recording)
        ]
        if len(is_new) >= _FEWEST_SAMPLES and np.mean(is_new) >= _NEW_SHARE:
            found.append(int(recording))
    return found
