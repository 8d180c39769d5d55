"""The rules that learn from target frames alone: familiarity, and the paper's ball."""

from dataclasses import replace

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.rule import Rule, squared_distances
from k2dnmf_ros.training.examples import (
    MAX_PROTOTYPES,
    Examples,
    Fit,
    choose_prototypes,
    nearest,
    scale_of,
    scores_of,
    typical_distance,
)
from k2dnmf_ros.training.figures import PARTS


def fit_familiarity(examples: Examples, rng: np.random.Generator) -> Fit:
    """Judge by the distance to the nearest target. Background frames are only scored."""
    V, N, D = examples.descriptors.shape
    mean, spread = scale_of(examples.descriptors[:, examples.is_target].reshape(-1, D))
    X = (examples.descriptors.reshape(V * N, D) - mean) / spread
    chosen = choose_prototypes(examples, examples.is_target, MAX_PROTOTYPES, rng)
    squared = squared_distances(X[:N], X[chosen])
    distances = np.zeros(N)
    for part in range(PARTS):
        held = np.flatnonzero(examples.parts == part)
        distances[held] = nearest(squared, held, np.flatnonzero(examples.parts[chosen % N] != part))
    reach = typical_distance(distances[examples.is_target], 99, D)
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
        scores[held] = scores_of(rule, X[held])
        hits[held] = scores[held] >= rule.threshold
    return Fit(ball(X[examples.is_target]), scores, hits)
