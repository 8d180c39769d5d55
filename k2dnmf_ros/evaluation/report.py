"""report.html."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from matplotlib.figure import Figure

from k2dnmf_ros.evaluation.metrics import curves
from k2dnmf_ros.evaluation.plots import degree_over_time, roc_curves
from k2dnmf_ros.evaluation.results import Results
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.reports.pages import render_page
from k2dnmf_ros.training.description import describe

_MOST_PLOTS, _MOST_ROWS = 48, 200
"""The plots are shared among the targets."""


def render_report(results: Results) -> str:
    """Return the page. Its size is bounded, however much footage there was."""
    most_plots = _MOST_PLOTS // len(results.metrics)
    return render_page(
        "evaluation.html",
        results=results,
        settings=results.settings,
        notes=results.warnings,
        description=describe(results.model),
        blind=[(each.recording, *span) for each in results.recordings for span in each.blind],
        roc=lambda target: _roc(results, target),
        timelines=lambda target: islice(_timelines(results, target), most_plots),
        most_plots=most_plots,
        most_rows=_MOST_ROWS,
    )


def _roc(results: Results, target: str) -> Figure | None:
    metrics = results.metrics[target]
    if metrics.hit_rate is None or metrics.false_alarm_rate is None:
        return None
    own, baseline = curves(results.recordings, target)
    named = {"model": own} | ({"mean colour": baseline} if baseline else {})
    return roc_curves(named, (metrics.false_alarm_rate, metrics.hit_rate))


def _timelines(results: Results, target: str) -> Iterator[tuple[str, Figure]]:
    limit = results.settings.control_limit
    for scores in results.recordings:
        own = scores.of(target)
        labels = np.select([own.is_target, own.is_background], [TARGET, BACKGROUND], "")
        plot = degree_over_time(own.times, own.degrees, labels, own.detected, limit, scores.blind)
        yield scores.recording, plot
