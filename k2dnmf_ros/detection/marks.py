"""Drawing results on a picture, for the debug image, the report and the video alike."""

import math

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.detection.lettering import HEIGHT, ascii_lettering, lettering
from k2dnmf_ros.detection.sample import Sample, Sighting
from k2dnmf_ros.features.framing import Framing

Colour = tuple[int, int, int]
GREEN, WHITE, AMBER, GREY = (80, 220, 80), (235, 235, 235), (0, 190, 255), (90, 90, 90)
BLACK = (0, 0, 0)

_LONGEST_NAME, _RING, _HALF_AXIS = 140, 14, 36


class Canvas:
    """A BGR image of a sample's picture, or of a `framing`'s crop. It is drawn on in place."""

    def __init__(self, image: Array, sample: Sample, framing: Framing | None = None) -> None:
        self._image, self._sample, self._framing = image, sample, framing
        self._tags: list[tuple[int, int, int]] = []

    def mark(self, sighting: Sighting, colour: Colour, *, with_axis: bool = True) -> None:
        """Draw the box, or a ring round the point, with the axis, the name and the degree."""
        corner = self._outline(sighting, colour, with_axis)
        degree = ascii_lettering(f" {sighting.degree:.2f}")
        self._tag(np.hstack([name_lettering(sighting, self._sample), degree]), corner, colour)

    def box(self, box: Box, colour: Colour) -> None:
        """Draw a bare box."""
        self._lines([self._corners(box)], colour)

    def _outline(self, sighting: Sighting, colour: Colour, with_axis: bool) -> tuple[int, int]:
        """Return the top left corner of what was drawn."""
        if not sighting.position:
            return 0, 0
        (x, y), box = sighting.position, sighting.box
        centre = self._pixel(x, y)
        if box:
            lines = [self._corners(box)]
        else:
            lines = [centre + cv2.ellipse2Poly((0, 0), (_RING, _RING), 0, 0, 360, 15)]
        if with_axis and (axis := sighting.axis) is not None:
            width, height = self._sample.picture.size
            along = self._pixel(x + math.cos(axis) / width, y + math.sin(axis) / height) - centre
            along *= _HALF_AXIS / np.linalg.norm(along)
            lines.append(np.array([centre - along, centre + along]))
        self._lines(lines, colour)
        left, top = lines[0].min(axis=0)
        return round(left), round(top)

    def _tag(self, text: Array, corner: tuple[int, int], colour: Colour) -> None:
        """Put text on a patch above a corner, or as near as it is whole and hides no other."""
        text = np.pad(text, ((0, 0), (3, 3)))
        width = text.shape[1]
        x, wanted = max(min(corner[0] - 1, self._image.shape[1] - width), 0), corner[1] - HEIGHT
        others = [top for left, right, top in self._tags if left < x + width and x < right]
        y = min(
            range(max(len(self._image) - HEIGHT, 0) + 1),
            key=lambda y: (any(abs(y - top) < HEIGHT for top in others), abs(y - wanted)),
        )
        self._tags.append((x, x + width, y))
        write(self._image, text, x, y, BLACK, colour)

    def _pixel(self, x: float, y: float) -> Array:
        fractions = self._framing.into_crop(x, y) if self._framing else (x, y)
        return np.multiply(fractions, self._image.shape[1::-1])

    def _corners(self, box: Box) -> Array:
        left, top, right, bottom = box
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        return np.array([self._pixel(*corner) for corner in corners])

    def _lines(self, lines: list[Array], colour: Colour) -> None:
        points = [line.round().astype(np.int32) for line in lines]
        for ink, thickness in ((BLACK, 3), (colour, 2)):
            cv2.polylines(self._image, points, True, ink, thickness, cv2.LINE_AA)


def name_lettering(sighting: Sighting, sample: Sample) -> Array:
    """Return a target's name as a mask of bounded width, or its number if no font has it."""
    name = lettering(sighting.target)
    if name is None:
        name = ascii_lettering(f"target {sample.sightings.index(sighting) + 1}")
    if name.shape[1] <= _LONGEST_NAME:
        return name
    # Long names often differ only at their end.
    dots = ascii_lettering("...")
    half = (_LONGEST_NAME - dots.shape[1]) // 2
    return np.hstack([name[:, :half], dots, name[:, -half:]])


def write(image: Array, text: Array, x: int, y: int, ink: Colour, paper: Colour = BLACK) -> None:
    """Put lettering on an image, as far as it fits."""
    area = image[y : y + HEIGHT, x : x + text.shape[1]]
    share = text[: len(area), : area.shape[1], None] / 255
    area[:] = share * ink + (1 - share) * paper


def draw_bar(
    image: Array, x: int, y: int, length: int, degree: float, limit: float, colour: Colour
) -> None:
    """Draw a degree as a bar from this top left corner, with a tick at the control limit."""
    for value, fill in ((1.0, GREY), (degree, colour)):
        cv2.rectangle(image, (x, y), (x + round(value * length), y + 9), fill, cv2.FILLED)
    tick = x + round(limit * length)
    cv2.line(image, (tick, y - 5), (tick, y + 14), AMBER, 2)
