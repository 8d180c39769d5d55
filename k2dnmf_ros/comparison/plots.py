"""The paper's kinds of figure."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.comparison.methods import METHODS
from k2dnmf_ros.comparison.results import Outcome, Row
from k2dnmf_ros.reports.figures import BLUE, GREEN, RED

_MARKERS = "osv^D*P"


def degrees_by_method(outcomes: Sequence[Outcome]) -> Figure:
    """Plot each method's degrees in one trial against the limit, target frames first."""
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    *panels, spare = figure.subplots(2, 4, sharey=True).ravel()
    for axes, method in zip(panels, METHODS, strict=True):
        mine = [each for each in outcomes if each.method == method]
        is_target = np.concatenate([each.is_target for each in mine])
        order = np.argsort(~is_target, kind="stable")
        degrees, is_target = (
            np.concatenate([each.degrees for each in mine])[order],
            is_target[order],
        )
        is_right = (degrees >= STANDARD_LIMIT) == is_target
        axes.axvspan(is_target.sum() - 0.5, len(order) - 0.5, color="#ececec", label="interference")
        for shown, marker, colour, name in (
            (is_right, ".", GREEN, "right"),
            (~is_right, "x", RED, "wrong"),
        ):
            axes.plot(np.flatnonzero(shown), degrees[shown], marker, color=colour, ms=3, label=name)
        axes.axhline(STANDARD_LIMIT, color=BLUE, label="control limit")
        axes.set(title=method, ylim=(-0.03, 1.03))
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    spare.axis("off")
    figure.supxlabel("test frame")
    figure.supylabel("matching degree")
    return figure


def against_size(rows: Sequence[Row], panels: Sequence[tuple[str, str, str]]) -> Figure:
    """Plot figures against the training size; each panel is a title, a test set and a field."""
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    grid = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, test_set, field) in zip(grid, panels, strict=True):
        for method, marker in zip(METHODS, _MARKERS, strict=True):
            mine = [row for row in rows if (row.method, row.test_set) == (method, test_set)]
            sizes = [row.training_frames for row in mine]
            values = [getattr(row, field) for row in mine]
            axes.plot(sizes, values, marker=marker, markersize=5, linewidth=1, label=method)
        axes.set(xlabel="training frames", xticks=sizes)
        axes.set_title(title, fontsize=10)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    grid[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    return figure
