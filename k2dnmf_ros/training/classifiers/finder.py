"""Learning from frame labels alone which windows show a target: multiple-instance learning."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Scaler
from k2dnmf_ros.classifiers.head import Finder, soft_maximum

_STEPS = 18
_BLOCK = 500_000
"""Entries handled at once, which stay in the cache from the scores to the gradient."""


@dataclass(frozen=True)
class Penalty:
    """The cost of a squared weight, on standardised windows."""

    positive: float
    negative: float


def fit_finder(
    windows: Array,
    scaler: Scaler,
    labels: Array,
    weights: Array,
    penalty: Penalty,
    sharpness: float,
) -> Finder:
    """Minimise the weighted logistic loss of K finders at once, by L-BFGS from zero.

    `windows` is N x W x D; `labels` and `weights` are N x K. Reading the windows is most of the
    cost, so K finders take little longer than one.
    """
    (N, W, D), K = windows.shape, labels.shape[1]
    step, weights = max(_BLOCK // (W * D), 1), weights.astype(np.float32)

    def unpack(parameters: Array) -> Finder:
        standard = parameters.reshape(K, D + 1).astype(np.float32)
        raw = standard[:, :D] / scaler.spread
        return Finder(raw, standard[:, D] - raw @ scaler.mean, sharpness)

    def loss(parameters: Array) -> tuple[float, Array]:
        finder, logits = unpack(parameters), np.empty((N, K), np.float32)
        slopes, pull = np.empty_like(logits), np.zeros((K, D))
        for block in (slice(first, first + step) for first in range(0, N, step)):
            X = windows[block].reshape(-1, D)
            evidence = (finder.weights @ X.T).reshape(K, -1, W)
            pooled, shares = soft_maximum(evidence, sharpness)
            logits[block] = pooled.T + finder.biases
            slopes[block] = weights[block] * (special.expit(logits[block]) - labels[block])
            shares *= slopes[block].T[..., None]
            shares[np.abs(shares) < 1e-20] = 0  # Denormal floats are very slow.
            pull += shares.reshape(K, -1) @ X
        v, total = parameters.reshape(K, D + 1)[:, :D], slopes.sum(axis=0, dtype=float)[:, None]
        costs = np.where(v < 0, penalty.negative, penalty.positive) * v
        error = np.sum(weights * (np.logaddexp(0, logits) - labels * logits), dtype=float)
        gradient = (pull - total * scaler.mean) / scaler.spread + 2 * costs
        return float(error + np.sum(costs * v)), np.hstack([gradient, total]).ravel()

    options = {"maxiter": _STEPS, "maxfun": _STEPS + 4}
    start = np.zeros(K * (D + 1))
    return unpack(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
