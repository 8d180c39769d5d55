"""Kernel ridge regression on a bounded set of prototypes."""

from collections.abc import Sequence

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes
from k2dnmf_ros.classifiers.head import Verifier

MOST_PROTOTYPES = 384
"""For each target. It bounds the model's size and its time per frame, whatever the footage."""
_RIDGE = 0.1
_JITTER = 1e-3


def fit_verifier(
    X: Array,
    is_target: Array,
    weights: Array,
    rng: np.random.Generator,
    usual_distance: float = 1.0,
    markdown: float = 0.0,
) -> Verifier:
    """Fit one target to the rows of X. Their weights should sum to about twice the real frames."""
    own, others = (rng.permutation(np.flatnonzero(side)) for side in (is_target, ~is_target))
    own = own[: max(MOST_PROTOTYPES // 2, MOST_PROTOTYPES - len(others))]
    chosen = np.concatenate([own, others])[:MOST_PROTOTYPES]
    squared = Prototypes(X[chosen]).squared_distances(X)
    bandwidth = max(float(np.median(squared[chosen[::3]])), 1e-2)
    squared /= -bandwidth
    K = np.exp(squared.clip(-40, None, out=squared), out=squared)
    penalty = _RIDGE * (K[chosen] + _JITTER * np.eye(len(chosen)))
    root = np.sqrt(weights).astype(np.float32)
    K *= root[:, None]
    # Not Cholesky: with near copies for prototypes, rounding can leave the sum indefinite.
    coefficients = np.linalg.solve(K.T @ K + penalty, (root * is_target) @ K)
    return Verifier(
        Prototypes(X[chosen][None]),
        np.array([len(own)], np.int64),
        coefficients.astype(np.float32)[None],
        np.array([bandwidth], np.float32),
        usual_distance,
        markdown,
    )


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
