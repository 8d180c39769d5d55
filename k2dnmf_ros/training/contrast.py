"""The default rule: target against background, with each part scored by a fit without it."""

import numpy as np
from scipy import linalg

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.rule import Contrast, Rule, marked_down, squared_distances
from k2dnmf_ros.training.examples import (
    MAX_PROTOTYPES,
    Examples,
    Fit,
    choose_prototypes,
    nearest,
    scale_of,
    typical_distance,
)
from k2dnmf_ros.training.figures import PARTS

_RIDGE = 0.1
_JITTER = 1e-3
_STANDARD_THRESHOLD = 0.5
_STRANGE_PERCENTILE = 98


def fit_contrast(examples: Examples, rng: np.random.Generator, decoys: Array | None = None) -> Fit:
    """Fit kernel ridge regression on a bounded set of prototypes, marked down by familiarity."""
    V, N, D = examples.descriptors.shape
    real = examples.descriptors.reshape(V * N, D)
    decoys = real[:0] if decoys is None else decoys
    mean, spread = scale_of(real)
    X = (np.concatenate([real, decoys]) - mean) / spread
    y = np.concatenate([np.tile(examples.is_target, V), np.zeros(len(decoys), bool)])
    parts = np.concatenate([np.tile(examples.parts, V), np.full(len(decoys), PARTS)])
    # The classes weigh the same, and a frame weighs two however many variants it has.
    share = examples.is_target.mean()
    weights = np.where(y, 1 / share, 1 / (1 - share)) / V
    weights[V * N :] = 1

    budget = MAX_PROTOTYPES - len(decoys)
    targets = choose_prototypes(
        examples, examples.is_target, max(budget // 2, budget - V * N + y.sum()), rng
    )
    background = choose_prototypes(examples, ~examples.is_target, budget - len(targets), rng)
    chosen = np.concatenate([targets, background, np.arange(V * N, len(X))])
    n_real = len(targets) + len(background)
    squared = squared_distances(X, X[chosen])
    bandwidth = max(float(np.median(squared[chosen[:n_real], :n_real])), 1e-6)
    K = np.exp(squared / -bandwidth)

    # The normal equations add up over parts, so holding one out is a subtraction.
    grams, sums = [], []
    for part in range(PARTS + 1):
        rows = parts == part
        weighted = K[rows] * np.sqrt(weights[rows])[:, None]
        grams.append(weighted.T @ weighted)
        sums.append(weighted.T @ (np.sqrt(weights[rows]) * y[rows]))
    right: Array = np.sum(sums, axis=0)
    gram = sum(grams) + _RIDGE * (K[chosen] + _JITTER * np.eye(len(chosen)))

    c, to_target, to_real = np.zeros((3, N))
    for part in range(PARTS):
        held, kept = np.flatnonzero(examples.parts == part), np.flatnonzero(parts[chosen] != part)
        alpha = _solve((gram - grams[part])[np.ix_(kept, kept)], (right - sums[part])[kept])
        c[held] = K[np.ix_(held, kept)] @ alpha
        to_target[held] = nearest(squared, held, kept[kept < len(targets)])
        to_real[held] = nearest(squared, held, kept[kept < n_real])

    usual_distance = typical_distance(to_target[examples.is_target], 50, bandwidth)
    frames = X[:N]
    evidence = frames[examples.is_target].mean(axis=0) - frames[~examples.is_target].mean(axis=0)
    alpha = _solve(gram, right).astype(np.float32)
    contrast = Contrast(alpha, bandwidth, usual_distance, np.maximum(evidence, 0))
    strange = typical_distance(to_real, _STRANGE_PERCENTILE, bandwidth)
    rule = Rule(
        mean, spread, X[chosen], len(targets), n_real, contrast, _STANDARD_THRESHOLD, strange
    )
    scores = marked_down(c, to_target, usual_distance)
    return Fit(rule, scores, scores >= rule.threshold)


def _solve(matrix: Array, right: Array) -> Array:
    solution: Array = linalg.cho_solve(linalg.cho_factor(matrix, check_finite=False), right)
    return solution
