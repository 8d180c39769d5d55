"""The report's figures. Users' names stay out of them: matplotlib would read `$` as mathematics."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.evaluation.metrics import runs
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.recordings.recording import clock_text
from k2dnmf_ros.reports.figures import BLUE, GREEN, GREY, RED


def degree_over_time(
    times: Array,
    degrees: Array,
    labels: Array,
    detected: Array,
    limit: float,
    blind: Sequence[tuple[float, float]] = (),
) -> Figure:
    """Plot the matching degree against the control limit, with labels, flag and blind time."""
    figure = Figure(figsize=(10, 2.9))
    axes = figure.add_axes((0.06, 0.16, 0.925, 0.71))
    step = float(np.median(np.diff(times))) if len(times) > 1 else 0.25

    def bars(flags: Array, bottom: float, height: float, colour: str, name: str) -> None:
        if spans := [(times[a], times[b - 1] - times[a] + step) for a, b in runs(flags)]:
            axes.broken_barh(spans, (bottom, height), color=colour, linewidth=0, label=name)

    bars(labels == TARGET, 0, 1, "#d8f0dc", "labelled target")
    bars(labels == BACKGROUND, 0, 1, "#ececec", "labelled background")
    bars(detected, 1.04, 0.05, GREEN, "flag up")
    if blind:
        spans = [(start, end - start) for start, end in blind]
        axes.broken_barh(spans, (0, 1.09), color="#ffd27f", linewidth=0, label="blind")
    # The line is broken where blindness begins, so that it does not bridge a dropout.
    breaks = np.searchsorted(times, [start for start, _ in blind]).astype(int)
    line = (np.insert(values, breaks, np.nan) for values in (times, degrees))
    axes.plot(*line, color="#222222", linewidth=0.9, label="degree")
    axes.axhline(limit, color=BLUE, linestyle="--", label="control limit")
    wrong = labels == np.where(degrees >= limit, BACKGROUND, TARGET)
    if wrong.any():
        axes.plot(times[wrong], degrees[wrong], "x", color=RED, markersize=5, label="wrong sample")
    axes.set(xlabel="time (m:ss)", ylabel="matching degree", ylim=(-0.03, 1.12))
    axes.margins(x=0.005)
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda time, _: clock_text(max(time, 0)).removesuffix(".0"))
    )
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncol=7,
        frameon=False,
        fontsize=9,
        columnspacing=1.2,
    )
    return figure


def roc_curves(
    curves: Mapping[str, tuple[Array, Array]], operating_point: tuple[float, float]
) -> Figure:
    """Plot hit rate against false-alarm rate for each named pair of scores and labels."""
    figure = Figure(figsize=(3.5, 3.4))
    axes = figure.add_axes((0.17, 0.15, 0.8, 0.82))
    axes.plot([0, 1], [0, 1], color="#cccccc", linestyle=":")
    for (name, (scores, is_target)), colour in zip(curves.items(), (BLUE, GREY), strict=False):
        _roc(axes, scores, is_target, name, colour)
    axes.plot(*operating_point, "o", color=RED, label="at the control limit")
    axes.set(xlabel="false-alarm rate", ylabel="hit rate")
    axes.legend(loc="lower right", frameon=False)
    return figure


def _roc(axes: Axes, scores: Array, is_target: Array, name: str, colour: str) -> None:
    thresholds = np.append(np.unique(scores), np.inf)
    alarms, hits = (
        1 - np.searchsorted(np.sort(scores[side]), thresholds) / side.sum()
        for side in (~is_target, is_target)
    )
    axes.plot(alarms, hits, color=colour, label=name)
