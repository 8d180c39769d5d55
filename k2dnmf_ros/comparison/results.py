"""Degrees from the trials, summed up over the repeats."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.comparison.methods import DEFAULT
from k2dnmf_ros.comparison.protocol import INTERFERENCE, Trial
from k2dnmf_ros.training.metrics import auc, share


@dataclass(frozen=True)
class Outcome:
    """One method's degrees on one test set of one trial."""

    method: str
    trial: Trial
    test_set: str
    degrees: Array
    is_target: Array


@dataclass(frozen=True)
class Row:
    """A row of results.csv: means and standard deviations over the repeats."""

    method: str
    trains_on_background: bool
    split: str
    training_frames: int
    test_set: str
    test_frames: int
    repeats: int
    accuracy: float
    accuracy_std: float | None
    hit_rate: float | None
    false_alarm_rate: float | None
    false_alarm_rate_std: float | None
    auc: float | None
    matching_degree: float


def tabulate(outcomes: Sequence[Outcome]) -> list[Row]:
    """Return one row for each method, split, size and test set."""
    groups = defaultdict(list)
    for each in outcomes:
        groups[each.method, each.trial.split, each.trial.size, each.test_set].append(each)
    rows = []
    for (method, split, size, test_set), group in groups.items():
        pairs = [(each.degrees >= STANDARD_LIMIT, each.is_target) for each in group]
        accuracies = [float(np.mean(flags == truth)) for flags, truth in pairs]
        alarms = [share(flags[~truth]) for flags, truth in pairs]
        rows.append(
            Row(
                method,
                method == DEFAULT and INTERFERENCE in group[0].trial.tests,
                split,
                size,
                test_set,
                len(group[0].degrees),
                len(group),
                _mean(accuracies) or 0.0,
                _deviation(accuracies),
                _mean([share(flags[truth]) for flags, truth in pairs]),
                _mean(alarms),
                _deviation(alarms),
                _mean([auc(each.degrees, each.is_target) for each in group]),
                _mean([float(each.degrees.mean()) for each in group]) or 0.0,
            )
        )
    return rows


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(float(np.mean(known)), 6) if known else None


def _deviation(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(float(np.std(known, ddof=1)), 6) if len(known) > 1 else None
