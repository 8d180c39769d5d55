"""How well scores rank, flags agree and boxes fit."""

from collections.abc import Sequence

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.model.provenance import BoxMetrics

Guess = tuple[tuple[float, float], Box | None]
"""A predicted centre, and the box round it if there is one."""


def auc(scores: Array, is_target: Array) -> float | None:
    """Return the area under the ROC curve, or None unless both classes are there."""
    targets, others = scores[is_target], np.sort(scores[~is_target])
    if not len(targets) or not len(others):
        return None
    beaten = np.searchsorted(others, targets, "left") + np.searchsorted(others, targets, "right")
    return float(beaten.mean() / (2 * len(others)))


def share(flags: Array) -> float | None:
    """Return the share that are true, or None if there are none to count."""
    return float(flags.mean()) if len(flags) else None


def balanced_accuracy(hit_rate: float, false_alarm_rate: float) -> float:
    """Return the accuracy that equal numbers of each class would give."""
    return (hit_rate + 1 - false_alarm_rate) / 2


def intersection_over_union(a: Box, b: Box) -> float:
    """Return how much two boxes overlap, from 0 to 1."""
    width, height = (max(min(a[i + 2], b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1))
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b))
    return width * height / (areas - width * height) if areas else 0


def box_metrics(samples: Sequence[tuple[Guess, Sequence[Box]]]) -> BoxMetrics | None:
    """Compare each sample's guess with whichever of its true boxes suits it best."""
    if not samples:
        return None
    inside = [
        any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in truth)
        for ((x, y), _), truth in samples
    ]
    overlaps = [
        max(intersection_over_union(box, each) for each in truth) >= 0.5
        for (_, box), truth in samples
        if box
    ]
    return BoxMetrics(len(samples), float(np.mean(inside)), share(np.array(overlaps)))
