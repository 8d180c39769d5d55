"""Mean colour as the only feature. If it does as well, a model may have learnt the lighting."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Scaler
from k2dnmf_ros.training.classifiers.verifier import fit_verifier
from k2dnmf_ros.training.folds import FOLDS

_MOST_FRAMES = 300


def baseline_scores(colours: Array, is_target: Array, folds: Array) -> tuple[Array, Array] | None:
    """Return held-out scores and their labels for an even share of the frames.

    None if a class has too few frames to be in every fold.
    """
    sides = [np.flatnonzero(side) for side in (is_target, ~is_target)]
    kept = np.concatenate([side[:: 2 * len(side) // _MOST_FRAMES + 1] for side in sides])
    is_target, folds = is_target[kept], folds[kept]
    if len(set(zip(is_target, folds, strict=True))) < 2 * FOLDS:
        return None
    X = colours[kept].astype(np.float32)
    X, scores = Scaler.of(X)(X), np.zeros(len(X))
    weights = 1 / np.where(is_target, is_target.mean(), 1 - is_target.mean())
    for held in (folds == fold for fold in range(FOLDS)):
        ridge = fit_verifier(X[~held], is_target[~held], weights[~held], np.random.default_rng(0))
        scores[held] = ridge.verify(X[held, None])[:, 0]
    return scores, is_target
