"""Moving the thresholds to a false-alarm rate that the user asks for."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.training.dataset import Dataset


def at_false_alarm_rate(classifier: Any, scores: Array, dataset: Dataset, rate: float) -> Any:
    """Move each threshold to just above the background score that would be one too many."""
    thresholds = []
    for column, shows in zip(scores.T, dataset.labels.T, strict=True):
        background = np.sort(column[~shows])[::-1]
        allowed = math.floor(rate * len(background) + 1e-9)
        if not allowed:
            raise TrainingError(
                f"a false-alarm rate of {rate:g} cannot be measured on {len(background)} "
                f"background samples: give at least {math.ceil(1 / rate)}, or ask for a higher rate"
            )
        thresholds.append(np.nextafter(background[allowed], np.inf))
    # The one-class scores are distances below zero, and so must their thresholds be.
    highest = np.where(classifier.thresholds < 0, -1e-6, np.inf)
    return replace(classifier, thresholds=np.minimum(thresholds, highest))
