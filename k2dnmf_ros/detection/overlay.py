"""The debug image: what the detector sees, with the targets that it has flagged."""

import math

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.lettering import HEIGHT, ascii_lettering, lettering
from k2dnmf_ros.detection.sample import Sample, Sighting
from k2dnmf_ros.features.framing import Framing

_WIDTH, _HEIGHT, _BANNER = 384, 288, 52
_LONGEST_NAME, _RING, _HALF_AXIS = 140, 14, 36
_GREEN, _WHITE, _AMBER, _GREY = (80, 220, 80), (235, 235, 235), (0, 190, 255), (90, 90, 90)
_BLACK = (0, 0, 0)

_Colour = tuple[int, int, int]


def draw_overlay(sample: Sample, limit: float, framing: Framing) -> Array:
    """Return a BGR image. The followed target is green, and the banner is about it."""
    view = cv2.resize(sample.frame, (_WIDTH, _HEIGHT))
    if view.ndim == 2:
        view = cv2.cvtColor(view, cv2.COLOR_GRAY2BGR)
    taken: list[tuple[int, int, int]] = []
    for sighting in sorted(sample.sightings, key=lambda each: each is sample.followed):
        if sighting.detected:
            colour = _GREEN if sighting is sample.followed else _WHITE
            corner = _mark(view, sighting, colour, sample, framing)
            figure = ascii_lettering(f" {sighting.degree:.2f}")
            _tag(view, np.hstack([_name(sighting, sample), figure]), corner, colour, taken)
    return np.vstack([_banner(sample, limit), view])


def _mark(
    view: Array, sighting: Sighting, colour: _Colour, sample: Sample, framing: Framing
) -> tuple[int, int]:
    """Draw the box, or a ring round the point, and the axis. Return the top left corner."""
    if not sighting.position:
        return 0, 0

    def in_view(x: float, y: float) -> Array:
        return np.multiply(framing.into_crop(x, y), (_WIDTH, _HEIGHT))

    (x, y), box = sighting.position, sighting.box
    centre = in_view(x, y)
    if box:
        left, top, right, bottom = box
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        lines = [np.array([in_view(*corner) for corner in corners])]
    else:
        lines = [centre + cv2.ellipse2Poly((0, 0), (_RING, _RING), 0, 0, 360, 15)]
    if (axis := sighting.axis) is not None:
        width, height = sample.picture.size
        along = in_view(x + math.cos(axis) / width, y + math.sin(axis) / height) - centre
        along *= _HALF_AXIS / np.linalg.norm(along)
        lines.append(np.array([centre - along, centre + along]))
    points = [line.round().astype(np.int32) for line in lines]
    for ink, thickness in ((_BLACK, 3), (colour, 2)):
        cv2.polylines(view, points, True, ink, thickness, cv2.LINE_AA)
    return tuple(points[0].min(axis=0).tolist())


def _tag(
    view: Array,
    text: Array,
    corner: tuple[int, int],
    colour: _Colour,
    taken: list[tuple[int, int, int]],
) -> None:
    """Put text on a patch above a corner, or as near as it is whole and hides no other."""
    text = np.pad(text, ((0, 0), (3, 3)))
    width = text.shape[1]
    x, wanted = min(max(corner[0] - 1, 0), _WIDTH - width), corner[1] - HEIGHT
    others = [top for left, right, top in taken if left < x + width and x < right]
    y = min(
        range(_HEIGHT - HEIGHT + 1),
        key=lambda y: (any(abs(y - top) < HEIGHT for top in others), abs(y - wanted)),
    )
    taken.append((x, x + width, y))
    _write(view, text, x, y, _BLACK, colour)


def _banner(sample: Sample, limit: float) -> Array:
    """Text sits on a banner of its own, so it is legible over any water."""
    state, colour = _name(sample.followed, sample), _GREEN
    if sample.blindness:
        state, colour = ascii_lettering("CANNOT SEE"), _AMBER
    elif not sample.detected:
        state, colour = np.hstack([ascii_lettering("no "), state]), _WHITE
    banner = np.zeros((_BANNER, _WIDTH, 3), np.uint8)
    figures = ascii_lettering(f"degree {sample.degree:.2f}  limit {limit:.2f}")
    for text, x in ((state, 8), (figures, _WIDTH - 8 - figures.shape[1])):
        _write(banner, text, x, 7, colour, _BLACK)
    for value, fill in ((1.0, _GREY), (sample.degree, colour)):
        cv2.rectangle(banner, (8, 35), (_along_bar(value), 44), fill, cv2.FILLED)
    cv2.line(banner, (_along_bar(limit), 30), (_along_bar(limit), 49), _AMBER, 2)
    return banner


def _name(sighting: Sighting, sample: Sample) -> Array:
    name = lettering(sighting.target)
    if name is None:
        name = ascii_lettering(f"target {sample.sightings.index(sighting) + 1}")
    if name.shape[1] <= _LONGEST_NAME:
        return name
    # Long names often differ only at their end.
    dots = ascii_lettering("...")
    half = (_LONGEST_NAME - dots.shape[1]) // 2
    return np.hstack([name[:, :half], dots, name[:, -half:]])


def _write(image: Array, text: Array, x: int, y: int, ink: _Colour, paper: _Colour) -> None:
    share = text[..., None] / 255
    image[y : y + HEIGHT, x : x + text.shape[1]] = share * ink + (1 - share) * paper


def _along_bar(value: float) -> int:
    return 8 + round(value * (_WIDTH - 16))
