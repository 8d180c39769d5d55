"""The demo's two pictures: the node's matching degree over time, and one frame with its boxes."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.demo.pool import SCENE_SECONDS, Pool
from k2dnmf_ros.detection.sample import Sample
from k2dnmf_ros.reports.figures import BLUE, GREEN, GREY

_HEIGHT = 3.6
_INKS = {"gate": "#ffb072", "buoy": "#fff07a"}


def degree_figure(times: Array, degrees: Array, detected: Array, limit: float) -> Figure:
    """Plot what the node published, over bands that say what was truly in view."""
    figure = Figure(figsize=(7.2, _HEIGHT))
    axes = figure.add_axes((0.085, 0.14, 0.895, 0.75))
    for start in np.arange(0, times[-1], SCENE_SECONDS):
        names, end = Pool.targets(start), min(start + SCENE_SECONDS, times[-1])
        for index, name in enumerate(names):
            share = 1 / len(names)
            band = index * share, (index + 1) * share
            axes.fill_between([start, end], *band, color=_INKS[name], alpha=0.45, linewidth=0)
            if end - start > times[-1] / 12:
                label = f"{name}\nin view"
                axes.text((start + end) / 2, sum(band) / 2 - 0.08, label, ha="center", va="center")
    axes.plot(times, degrees, ".-", color="#222222", lw=1.2, ms=4, label="matching degree")
    axes.axhline(limit, color=BLUE, linestyle="--", linewidth=1.2, label="control limit")
    axes.fill_between(times, 1.05, 1.09, detected.tolist(), color=GREEN, lw=0, label="flag up")
    axes.set(xlabel="time (s)", ylabel="matching degree", xlim=(0, times[-1]), ylim=(-0.03, 1.12))
    for side in ("top", "right"):
        axes.spines[side].set_visible(False)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncol=3, frameon=False, borderaxespad=0.2)
    figure.text(0.98, 0.025, "synthetic footage", ha="right", style="italic", color=GREY)
    return figure


def boxes_figure(bgr: Array, sample: Sample) -> Figure:
    """Show a frame with the name, degree and box of each target whose flag is up."""
    figure = Figure(figsize=(_HEIGHT * bgr.shape[1] / len(bgr), _HEIGHT))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(bgr[..., ::-1], extent=(0, 1, 1, 0), aspect="auto", interpolation="lanczos")
    axes.set_axis_off()
    for sighting in sample.sightings:
        if sighting.detected and sighting.box:
            (left, top, right, bottom), ink = sighting.box, _INKS[sighting.target]
            axes.add_patch(
                Rectangle((left, top), right - left, bottom - top, fill=False, color=ink, lw=2)
            )
            axes.annotate(
                f"{sighting.target} {sighting.degree:.2f}",
                (left, top),
                (2, 3),
                textcoords="offset points",
                va="bottom",
                size=11,
                bbox={"facecolor": ink, "linewidth": 0, "pad": 3},
            )
    figure.text(0.98, 0.025, "synthetic footage", ha="right", style="italic", color="white")
    return figure
