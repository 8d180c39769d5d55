"""Fitting a rule to descriptors, and scoring each part of them with a rule that never saw it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.rule import Contrast, Rule, marked_down, squared_distances
from k2dnmf_ros.training.figures import PARTS

MAX_PROTOTYPES = 1024
"""Bounds the model's size and its time per frame, however much footage there is."""
_RIDGE = 0.1
_JITTER = 1e-3
_STANDARD_THRESHOLD = 0.5
_STRANGE_PERCENTILE = 98


@dataclass(frozen=True)
class Examples:
    """Descriptors of N frames in V variants: the frame itself, then perhaps its mirror image."""

    descriptors: Array
    """V x N x D."""
    is_target: Array
    parts: Array
    """Which stretch of time each frame belongs to."""


@dataclass(frozen=True)
class Fit:
    """A rule, and each frame's score from a rule fitted without that frame's part."""

    rule: Rule
    held_out_scores: Array
    held_out_hits: Array


def fit_contrast(examples: Examples, rng: np.random.Generator, decoys: Array | None = None) -> Fit:
    """Fit kernel ridge regression on a bounded set of prototypes, marked down by familiarity."""
    V, N, D = examples.descriptors.shape
    real = examples.descriptors.reshape(V * N, D)
    decoys = real[:0] if decoys is None else decoys
    mean, spread = _scale(real)
    X = (np.concatenate([real, decoys]) - mean) / spread
    y = np.concatenate([np.tile(examples.is_target, V), np.zeros(len(decoys), bool)])
    parts = np.concatenate([np.tile(examples.parts, V), np.full(len(decoys), PARTS)])
    # The classes weigh the same, and a frame weighs two however many variants it has.
    share = examples.is_target.mean()
    weights = np.where(y, 1 / share, 1 / (1 - share)) / V
    weights[V * N :] = 1

    budget = MAX_PROTOTYPES - len(decoys)
    targets = _choose(examples, examples.is_target, max(budget // 2, budget - V * N + y.sum()), rng)
    background = _choose(examples, ~examples.is_target, budget - len(targets), rng)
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
        to_target[held] = _nearest(squared, held, kept[kept < len(targets)])
        to_real[held] = _nearest(squared, held, kept[kept < n_real])

    usual_distance = _distance(to_target[examples.is_target], 50, bandwidth)
    frames = X[:N]
    evidence = frames[examples.is_target].mean(axis=0) - frames[~examples.is_target].mean(axis=0)
    alpha = _solve(gram, right).astype(np.float32)
    contrast = Contrast(alpha, bandwidth, usual_distance, np.maximum(evidence, 0))
    strange = _distance(to_real, _STRANGE_PERCENTILE, bandwidth)
    rule = Rule(
        mean, spread, X[chosen], len(targets), n_real, contrast, _STANDARD_THRESHOLD, strange
    )
    scores = marked_down(c, to_target, usual_distance)
    return Fit(rule, scores, scores >= rule.threshold)


def fit_familiarity(examples: Examples, rng: np.random.Generator) -> Fit:
    """Judge by the distance to the nearest target. Background frames are only scored."""
    V, N, D = examples.descriptors.shape
    mean, spread = _scale(examples.descriptors[:, examples.is_target].reshape(-1, D))
    X = (examples.descriptors.reshape(V * N, D) - mean) / spread
    chosen = _choose(examples, examples.is_target, MAX_PROTOTYPES, rng)
    squared = squared_distances(X[:N], X[chosen])
    distances = np.zeros(N)
    for part in range(PARTS):
        held = np.flatnonzero(examples.parts == part)
        distances[held] = _nearest(
            squared, held, np.flatnonzero(examples.parts[chosen % N] != part)
        )
    reach = _distance(distances[examples.is_target], 99, D)
    rule = Rule(mean, spread, X[chosen], len(chosen), len(chosen), None, -reach, reach)
    return Fit(rule, -distances, distances <= reach)


def ball(targets: Array) -> Rule:
    """Return the paper's rule: a ball round the mean feature that just holds every target."""
    mean = targets.mean(axis=0, dtype=np.float64).astype(np.float32)
    centre = np.zeros_like(mean)[None]
    rule = Rule(mean, np.ones_like(mean), centre, 1, 1, None, -1.0, 1.0)
    # A hair wider, so that rounding cannot put the furthest training frame outside.
    radius = max(-float(scores_of(rule, targets).min()) * (1 + 1e-5), 1e-6)
    return replace(rule, threshold=-radius, strange_distance=radius)


def fit_ball(examples: Examples) -> Fit:
    """Fit the paper's rule to the target frames. Background frames are only scored."""
    X = examples.descriptors[0]
    scores, hits = np.zeros(len(X)), np.zeros(len(X), bool)
    for part in range(PARTS):
        held = examples.parts == part
        rule = ball(X[examples.is_target & ~held])
        scores[held] = scores_of(rule, X)[held]
        hits[held] = scores[held] >= rule.threshold
    return Fit(ball(X[examples.is_target]), scores, hits)


def scores_of(rule: Rule, descriptors: Array) -> Array:
    """Score many descriptors, a few at a time: the paper's are long."""
    starts = range(0, len(descriptors), 128)
    return np.concatenate([rule.judge(descriptors[start : start + 128])[0] for start in starts])


def _scale(descriptors: Array) -> tuple[Array, Array]:
    spread = descriptors.std(axis=0)
    # An entry that hardly varied in training must not swamp the distance when it does.
    return descriptors.mean(axis=0), np.maximum(spread, 0.05 * spread.mean() + 1e-4)


def _choose(examples: Examples, wanted: Array, count: int, rng: np.random.Generator) -> Array:
    """Pick up to `count` rows of the V x N, covering every frame before any gets a second."""
    V, N, _ = examples.descriptors.shape
    frames = np.flatnonzero(wanted)
    rounds = rng.permuted(np.tile(np.arange(V), (len(frames), 1)), axis=1)
    rows = rounds.T * N + frames
    chosen: Array = rng.permuted(rows, axis=1).ravel()[:count]
    return chosen


def _nearest(squared: Array, rows: Array, columns: Array) -> Array:
    nearest: Array = np.sqrt(squared[np.ix_(rows, columns)].min(axis=1))
    return nearest


def _distance(distances: Array, percentile: float, scale: float) -> float:
    """Take a percentile, kept above zero: a still camera gives held-out frames that are copies."""
    return max(float(np.percentile(distances, percentile)), 0.1 * float(scale) ** 0.5)


def _solve(matrix: Array, right: Array) -> Array:
    solution: Array = linalg.cho_solve(linalg.cho_factor(matrix, check_finite=False), right)
    return solution
