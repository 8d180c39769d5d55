"""Kernel ridge regression on a bounded set of prototypes."""

from collections.abc import Sequence

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes
from k2dnmf_ros.classifiers.head import Verifier
from k2dnmf_ros.factorisation.clustering import cluster

MOST_PROTOTYPES = 96
"""For each head. It bounds the model's size and its time per frame, whatever the footage."""
_ROUNDS = 5
_RIDGE = 0.1
_JITTER = 1e-3


def fit_verifier(
    X: Array,
    is_target: Array,
    weights: Array,
    rng: np.random.Generator,
    usual_distance: float = 1.0,
    markdown: float = 0.0,
    *,
    unit_length: bool = False,
) -> Verifier:
    """Fit one target to the rows of X. Their weights should sum to about twice the real frames.

    If the rows have `unit_length`, so do the prototypes: a shorter one is close to everything.
    """
    root = np.sqrt(weights).astype(np.float32)
    own_count = min(
        is_target.sum(), max(MOST_PROTOTYPES // 2, MOST_PROTOTYPES - (~is_target).sum())
    )
    own, others = (
        _typical(X[side], root[side], count, rng, spherical=unit_length)
        for side, count in ((is_target, own_count), (~is_target, MOST_PROTOTYPES - own_count))
    )
    prototypes = Prototypes(np.concatenate([own, others]))
    squared = prototypes.squared_distances(X)
    bandwidth = max(float(np.median(squared[:: len(X) // 256 + 1])), 1e-2)
    K, among = (
        np.exp((each / -bandwidth).clip(-40, None))
        for each in (squared, prototypes.squared_distances(prototypes.vectors))
    )
    penalty = _RIDGE * (among + _JITTER * np.eye(len(among)))
    K *= root[:, None]
    # Not Cholesky: with near copies for prototypes, rounding can leave the sum indefinite.
    coefficients = np.linalg.solve(K.T @ K + penalty, (root * is_target) @ K)
    return Verifier(
        Prototypes(prototypes.vectors[None]),
        np.array([len(own)], np.int64),
        coefficients.astype(np.float32)[None],
        np.array([bandwidth], np.float32),
        usual_distance,
        markdown,
    )


def _typical(
    X: Array, weights: Array, count: int, rng: np.random.Generator, *, spherical: bool
) -> Array:
    """Sum up rows by the centres of their clusters, which do as well as four times as many rows."""
    if len(X) <= count:
        return X
    return cluster(X, count, rng, spherical=spherical, weights=weights, rounds=_ROUNDS)[0]


def side_by_side(verifiers: Sequence[Verifier]) -> Verifier:
    """Join verifiers of one target each, so that a frame passes through all at once."""
    return Verifier(
        Prototypes(np.concatenate([each.prototypes.vectors for each in verifiers])),
        np.concatenate([each.own for each in verifiers]),
        np.concatenate([each.coefficients for each in verifiers]),
        np.concatenate([each.bandwidths for each in verifiers]),
        verifiers[0].usual_distance,
        verifiers[0].markdown,
    )
