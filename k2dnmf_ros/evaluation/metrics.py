"""One target's metrics: per sample, before debouncing, and per event, after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.evaluation.scores import Scores, TargetScores
from k2dnmf_ros.model.provenance import BoxMetrics
from k2dnmf_ros.settings import DetectorSettings
from k2dnmf_ros.training.baseline import baseline_scores
from k2dnmf_ros.training.folds import time_folds
from k2dnmf_ros.training.metrics import auc, balanced_accuracy, box_metrics, share

_LIMITS = (0.2, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98)

Curve = tuple[Array, Array]
"""The labelled samples' scores, and whether each shows the target."""


@dataclass(frozen=True)
class Pass:
    """An unbroken run of target samples."""

    recording: str
    start: float
    end: float
    """The time of its last sample."""
    delay: float | None
    """Seconds from its first sample to the flag; None if it was missed."""


@dataclass(frozen=True)
class Rates:
    """What one control limit would give, per sample."""

    control_limit: float
    hit_rate: float | None
    false_alarm_rate: float | None


@dataclass(frozen=True)
class Metrics:
    """Pooled over the recordings. A metric that the labels cannot give is None."""

    target_samples: int
    background_samples: int
    auc: float | None
    mean_colour_auc: float | None
    hit_rate: float | None
    false_alarm_rate: float | None
    balanced_accuracy: float | None
    passes_found: int
    passes_missed: int
    median_delay: float | None
    false_alarms: int
    background_minutes: float
    false_alarms_per_minute: float | None
    boxes: BoxMetrics | None
    control_limits: list[Rates] = field(repr=False)
    passes: list[Pass] = field(repr=False)


def measure(results: Sequence[Scores], target: str, settings: DetectorSettings) -> Metrics:
    """Measure one target."""
    series = [each.of(target) for each in results]
    curve, baseline = curves(results, target)
    degrees, is_target = curve
    rates = _rates(curve, settings.control_limit)
    hits, alarms = rates.hit_rate, rates.false_alarm_rate
    passes = [each for scores in series for each in _passes(scores)]
    delays = [each.delay for each in passes if each.delay is not None]
    false_alarms = sum(_false_alarms(scores, settings) for scores in series)
    minutes = sum(map(_background_seconds, series)) / 60
    return Metrics(
        target_samples=int(is_target.sum()),
        background_samples=int((~is_target).sum()),
        auc=auc(degrees, is_target),
        mean_colour_auc=auc(*baseline) if baseline else None,
        hit_rate=hits,
        false_alarm_rate=alarms,
        balanced_accuracy=None
        if hits is None or alarms is None
        else balanced_accuracy(hits, alarms),
        passes_found=len(delays),
        passes_missed=len(passes) - len(delays),
        median_delay=float(np.median(delays)) if delays else None,
        false_alarms=false_alarms,
        background_minutes=minutes,
        false_alarms_per_minute=false_alarms / minutes if minutes else None,
        boxes=_boxes(results, target),
        control_limits=[_rates(curve, at) for at in sorted({*_LIMITS, settings.control_limit})],
        passes=passes,
    )


def curves(results: Sequence[Scores], target: str) -> tuple[Curve, Curve | None]:
    """Return the model's scores, and those of mean colour, fitted on the footage's other folds."""
    labelled = [
        (index, sample)
        for index, scores in enumerate(results)
        for sample in scores.samples
        if sample.annotation.is_labelled
    ]
    degrees = np.array([each.scores[target].degree for _, each in labelled])
    is_target = np.array([target in each.annotation.targets for _, each in labelled], bool)
    if is_target.all() or not is_target.any():
        return (degrees, is_target), None
    folds = time_folds(np.array([index for index, _ in labelled]), is_target)
    colours = np.array([each.colour for _, each in labelled])
    return (degrees, is_target), baseline_scores(colours, is_target, folds)


def runs(flags: Array) -> list[tuple[int, int]]:
    """Return the first index of each unbroken run of true values, and the one after its last."""
    edges = np.flatnonzero(np.diff(flags.astype(int), prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _rates(curve: Curve, limit: float) -> Rates:
    degrees, is_target = curve
    return Rates(limit, share(degrees[is_target] >= limit), share(degrees[~is_target] >= limit))


def _boxes(results: Sequence[Scores], target: str) -> BoxMetrics | None:
    """Judge every boxed sample that the model gave a position for, whatever its flag."""
    return box_metrics(
        [
            ((score.position, score.box), sample.annotation.boxes[target])
            for scores in results
            for sample in scores.samples
            if target in sample.annotation.boxes and (score := sample.scores[target]).position
        ]
    )


def _passes(scores: TargetScores) -> list[Pass]:
    passes = []
    for first, after in runs(scores.is_target):
        times = scores.times[first:after]
        raised = times[scores.detected[first:after]]
        delay = float(raised[0] - times[0]) if len(raised) else None
        passes.append(Pass(scores.recording, float(times[0]), float(times[-1]), delay))
    return passes


def _false_alarms(scores: TargetScores, settings: DetectorSettings) -> int:
    """Count the times that the flag stands in background, apart from its release after a pass."""
    count = 0
    for first, after in runs(scores.detected & scores.is_background):
        was_up_already = first > 0 and scores.detected[first - 1]
        count += not (was_up_already and after - first < settings.release_frames)
    return count


def _background_seconds(scores: TargetScores) -> float:
    """Count the time that was watched, so not the gaps in a recording."""
    spacing = float(np.median(np.diff(scores.times))) if len(scores.times) > 1 else 0
    spans = np.diff(scores.times, append=scores.times[-1] + spacing).clip(0, 2 * spacing)
    return float(spans[scores.is_background].sum())
