"""Clustering, for the landmark columns and for the start of each basis."""

import numpy as np
from scipy import sparse

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.rows import unit_rows


def cluster(
    X: Array,
    count: int,
    rng: np.random.Generator,
    *,
    spherical: bool = False,
    weights: Array | None = None,
    rounds: int = 8,
) -> tuple[Array, Array]:
    """Run k-means on the rows of X; return the centres and each row's group.

    Spherical centres have unit length, and gather rows by direction alone.
    """
    weights = np.ones(len(X), X.dtype) if weights is None else weights
    odds = weights.astype(float) / weights.sum(dtype=float)
    centres = X[rng.choice(len(X), count, replace=count > len(X), p=odds)]
    for _ in range(rounds):
        if spherical:
            groups = (X @ unit_rows(centres).T).argmax(axis=1)
        else:
            groups = (X @ centres.T - 0.5 * np.square(centres).sum(axis=1)).argmax(axis=1)
        entries = weights, (groups, np.arange(len(X)))
        sums = sparse.csr_matrix(entries, (count, len(X))) @ X
        sizes = np.bincount(groups, weights, count).astype(X.dtype)[:, None]
        centres = np.where(sizes > 0, sums / np.maximum(sizes, 1e-20), centres)
    return unit_rows(centres) if spherical else centres, groups


def cluster_start(X: Array, count: int, rng: np.random.Generator) -> Array:
    """Return a basis (len(X) x count) whose columns mark groups of X's rows.

    A little noise is added everywhere, because the update rule never revives a zero.
    """
    _, groups = cluster(X, count, rng)
    start = rng.uniform(0, 0.01, (len(X), count)).astype(X.dtype)
    start[np.arange(len(X)), groups] += 1
    return start
