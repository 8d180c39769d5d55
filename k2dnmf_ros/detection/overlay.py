"""The debug image: what the detector sees, with the targets that it has flagged."""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.lettering import ascii_lettering
from k2dnmf_ros.detection.marks import AMBER, GREEN, WHITE, Canvas, draw_bar, name_lettering, write
from k2dnmf_ros.detection.sample import Sample
from k2dnmf_ros.features.framing import Framing

_WIDTH, _HEIGHT, _BANNER = 384, 288, 52


def draw_overlay(sample: Sample, limit: float, framing: Framing) -> Array:
    """Return a BGR image. The followed target is green, and the banner is about it."""
    view = cv2.resize(sample.frame, (_WIDTH, _HEIGHT))
    if view.ndim == 2:
        view = cv2.cvtColor(view, cv2.COLOR_GRAY2BGR)
    canvas = Canvas(view, sample, framing)
    for sighting in sorted(sample.sightings, key=lambda each: each is sample.followed):
        if sighting.detected:
            canvas.mark(sighting, GREEN if sighting is sample.followed else WHITE)
    return np.vstack([_banner(sample, limit), view])


def _banner(sample: Sample, limit: float) -> Array:
    """Text sits on a banner of its own, so it is legible over any water."""
    state, colour = name_lettering(sample.followed, sample), GREEN
    if sample.blindness:
        state, colour = ascii_lettering("CANNOT SEE"), AMBER
    elif not sample.detected:
        state, colour = np.hstack([ascii_lettering("no "), state]), WHITE
    banner = np.zeros((_BANNER, _WIDTH, 3), np.uint8)
    figures = ascii_lettering(f"degree {sample.degree:.2f}  limit {limit:.2f}")
    for text, x in ((state, 8), (figures, _WIDTH - 8 - figures.shape[1])):
        write(banner, text, x, 7, colour)
    draw_bar(banner, 8, 35, _WIDTH - 16, sample.degree, limit, colour)
    return banner
