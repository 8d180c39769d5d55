"""The classifiers that learn from target frames alone. Other frames are only scored."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler
from k2dnmf_ros.classifiers.one_class import Ball, NearestTarget
from k2dnmf_ros.training.classifiers.neighbours import held_out_distances, reach
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.folds import FOLDS

_MOST_PROTOTYPES = 1024


def fit_nearest_target(
    dataset: Dataset, maps: Array, mirrored: Array, rng: np.random.Generator
) -> tuple[NearestTarget, Array]:
    """Fit to the examples' maps and their mirror images'. Also return held-out scores (N x T)."""
    strongest = np.concatenate([maps.max(axis=(1, 2)), mirrored.max(axis=(1, 2))])
    scaler = Scaler.of(strongest[np.tile(dataset.is_target, 2)])
    X, N = scaler(strongest), len(dataset)
    prototypes, distances, radii = [], [], []
    for shows in dataset.labels.T:
        # Every frame is covered before any gets its mirror image too.
        frames = rng.permutation(np.flatnonzero(shows))
        chosen = np.concatenate([frames, frames + N])[:_MOST_PROTOTYPES]
        prototypes.append(Prototypes(X[chosen]))
        distances.append(
            held_out_distances(X[:N], dataset.folds, X[chosen], dataset.folds[chosen % N])
        )
        radii.append(reach(distances[-1][shows], 99, 0.1 * X.shape[1] ** 0.5))
    return NearestTarget(-np.array(radii), scaler, tuple(prototypes)), -np.column_stack(distances)


def ball(maps: Array, labels: Array) -> Ball:
    """Return the paper's classifier: round each mean, a ball that just holds its target."""
    flat = maps.reshape(len(maps), -1)
    centres = np.array([flat.mean(axis=0, where=shows[:, None], dtype=float) for shows in labels.T])
    distances = -Ball(np.empty(0), centres.astype(np.float32)).scores(maps)
    # A hair wider, so that rounding cannot put the furthest training frame outside.
    radii = np.maximum((distances * labels).max(axis=0).astype(float) * (1 + 1e-5), 1e-6)
    return Ball(-radii, centres.astype(np.float32))


def fit_ball(dataset: Dataset, maps: Array) -> tuple[Ball, Array]:
    """Also return held-out scores (N x T), each scaled to the final ball's radius."""
    final, scores = ball(maps, dataset.labels), np.zeros(dataset.labels.shape)
    for held in (dataset.folds == fold for fold in range(FOLDS)):
        if held.any():
            without = ball(maps, dataset.labels & ~held[:, None])
            scores[held] = without.scores(maps[held]) * final.thresholds / without.thresholds
    return final, scores
