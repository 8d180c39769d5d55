"""What every rule is fitted to, and the steps that the rules share."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.rule import Rule

MAX_PROTOTYPES = 1024
"""Bounds the model's size and its time per frame, however much footage there is."""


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


def scores_of(rule: Rule, descriptors: Array) -> Array:
    """Score many descriptors, a few at a time: the paper's are long."""
    starts = range(0, len(descriptors), 128)
    return np.concatenate([rule.judge(descriptors[start : start + 128])[0] for start in starts])


def scale_of(descriptors: Array) -> tuple[Array, Array]:
    """Return the mean and spread by which descriptors are standardised."""
    spread = descriptors.std(axis=0)
    # An entry that hardly varied in training must not swamp the distance when it does.
    return descriptors.mean(axis=0), np.maximum(spread, 0.05 * spread.mean() + 1e-4)


def choose_prototypes(
    examples: Examples, wanted: Array, count: int, rng: np.random.Generator
) -> Array:
    """Pick up to `count` rows of the V x N, covering every frame before any gets a second."""
    V, N, _ = examples.descriptors.shape
    frames = np.flatnonzero(wanted)
    rounds = rng.permuted(np.tile(np.arange(V), (len(frames), 1)), axis=1)
    rows = rounds.T * N + frames
    chosen: Array = rng.permuted(rows, axis=1).ravel()[:count]
    return chosen


def nearest(squared: Array, rows: Array, columns: Array) -> Array:
    """Return each of these rows' distance to the nearest of these prototypes."""
    distances: Array = np.sqrt(squared[np.ix_(rows, columns)].min(axis=1))
    return distances


def typical_distance(distances: Array, percentile: float, scale: float) -> float:
    """Take a percentile, kept above zero: a still camera gives held-out frames that are copies."""
    return max(float(np.percentile(distances, percentile)), 0.1 * float(scale) ** 0.5)
