"""The figures of an evaluation: per sample, before debouncing, and per event, after it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.evaluation.scoring import Scores
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.settings import DetectorSettings
from k2dnmf_ros.training.baseline import baseline_scores
from k2dnmf_ros.training.folds import time_folds
from k2dnmf_ros.training.metrics import auc, balanced_accuracy, share


@dataclass(frozen=True)
class Pass:
    """An unbroken stretch of target samples."""

    recording: str
    start: float
    end: float
    delay: float | None
    """Seconds from its first sample to the flag; None if it was missed."""


@dataclass(frozen=True)
class Summary:
    """What summary.json holds. A figure that the labels cannot give is None."""

    samples: int
    target_samples: int
    background_samples: int
    samples_seen_in_training: int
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
    passes: list[Pass]


def labelled_degrees(results: Sequence[Scores]) -> tuple[Array, Array]:
    """Return the degree of every labelled sample, and whether it is a target."""
    degrees = np.concatenate([each.degrees[each.is_labelled] for each in results])
    return degrees, np.concatenate([each.labels[each.is_labelled] == TARGET for each in results])


def colour_baseline(results: Sequence[Scores]) -> tuple[Array, Array] | None:
    """Score the labelled samples by mean colour, fitted on their other stretches of time."""
    _, is_target = labelled_degrees(results)
    recordings = np.repeat(range(len(results)), [each.is_labelled.sum() for each in results])
    colours = np.concatenate([each.colours[each.is_labelled] for each in results])
    return baseline_scores(colours, is_target, time_folds(recordings, is_target))


def summarise(
    results: Sequence[Scores], baseline: tuple[Array, Array] | None, settings: DetectorSettings
) -> Summary:
    """Pool the recordings."""
    degrees, is_target = labelled_degrees(results)
    flagged = degrees >= settings.control_limit
    hits, alarms = share(flagged[is_target]), share(flagged[~is_target])
    passes = [each for scores in results for each in _passes(scores)]
    delays = [each.delay for each in passes if each.delay is not None]
    false_alarms = sum(_false_alarms(scores, settings) for scores in results)
    minutes = sum(_background_seconds(scores) for scores in results) / 60
    return Summary(
        samples=sum(len(each.times) for each in results),
        target_samples=int(is_target.sum()),
        background_samples=int((~is_target).sum()),
        samples_seen_in_training=sum(each.seen_in_training for each in results),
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
        passes=passes,
    )


def runs(flags: Array) -> list[tuple[int, int]]:
    """Return the first index of each unbroken run of true values, and the one after its last."""
    edges = np.flatnonzero(np.diff(flags.astype(int), prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _passes(scores: Scores) -> list[Pass]:
    passes = []
    for first, after in runs(scores.labels == TARGET):
        times = scores.times[first:after]
        raised = times[scores.detected[first:after]]
        delay = float(raised[0] - times[0]) if len(raised) else None
        passes.append(Pass(scores.name, float(times[0]), float(times[-1]), delay))
    return passes


def _false_alarms(scores: Scores, settings: DetectorSettings) -> int:
    """Count the times that the flag stands in background, apart from its release after a pass."""
    count = 0
    for first, after in runs(scores.detected & (scores.labels == BACKGROUND)):
        was_up_already = first > 0 and scores.detected[first - 1]
        count += not (was_up_already and after - first < settings.release_frames)
    return count


def _background_seconds(scores: Scores) -> float:
    """Count the time that was watched, so not the gaps in a recording."""
    spacing = float(np.median(np.diff(scores.times))) if len(scores.times) > 1 else 0
    spans = np.diff(scores.times, append=scores.times[-1] + spacing).clip(0, 2 * spacing)
    return float(spans[scores.labels == BACKGROUND].sum())
