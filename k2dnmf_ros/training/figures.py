"""Ranking figures, and the stretches of time that they are measured on."""

import numpy as np

from k2dnmf_ros.arrays import Array

PARTS = 3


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


def time_parts(recordings: Array, is_target: Array) -> Array:
    """Cut each recording's samples of each class, given in time order, into thirds.

    Neighbouring frames are near copies, so holding out random frames would flatter any method.
    Cutting by class keeps a target that is seen only once from falling in a single third.
    """
    parts = np.zeros(len(recordings), int)
    for side in (is_target, ~is_target):
        turn = 0
        for recording in np.unique(recordings[side]):
            (members,) = np.nonzero(side & (recordings == recording))
            if len(members) >= PARTS:
                parts[members] = np.arange(len(members)) * PARTS // len(members)
            else:
                parts[members] = (turn + np.arange(len(members))) % PARTS
                turn += len(members)
    return parts
