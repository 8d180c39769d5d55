"""Drawing the props: two targets, and the clutter that a detector must not take for them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array

_SHIFT = 4
"""Fractional bits of a coordinate, so that slow motion is smooth."""


@dataclass(frozen=True)
class Pose:
    """Where a prop is, in pixels, and how it is turned and scaled."""

    centre: Array
    angle: float
    size: float

    def place(self, outline: Array) -> Array:
        """Return the pixel coordinates of points on the prop."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.asarray(self.size * outline @ np.array([[cos, sin], [-sin, cos]]) + self.centre)


Prop = list[tuple[Array, Array]]
"""Outlines and their BGR colours, from the back to the front."""


def draw(canvas: Array, prop: Prop, pose: Pose) -> None:
    """Paint a prop."""
    for outline, colour in prop:
        points = np.asarray(pose.place(outline) * (1 << _SHIFT), np.int32)
        cv2.fillPoly(canvas, [points], colour.tolist(), cv2.LINE_AA, _SHIFT)


def extent(prop: Prop, pose: Pose) -> Array:
    """Return a prop's left, top, right and bottom, in pixels."""
    points = pose.place(np.vstack([outline for outline, _ in prop]))
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def _rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def _circle(radius: float, corners: int = 32) -> Array:
    angles = np.linspace(0, 2 * math.pi, corners, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _pipe(outline: Callable[[float], Array], colour: tuple[float, float, float]) -> Prop:
    """Shade a round bar, given its outline at each half-width."""
    return [(outline(r), np.array(colour) * (1.15 - 5 * r)) for r in (0.08, 0.055, 0.03)]


_ORANGE = (30, 125, 255)
GATE: Prop = [
    *_pipe(lambda r: _rectangle(-1 - r, -0.65, -1 + r, 0.7), _ORANGE),
    *_pipe(lambda r: _rectangle(1 - r, -0.65, 1 + r, 0.7), _ORANGE),
    *_pipe(lambda r: _rectangle(-1.08, -0.65 - r, 1.08, -0.65 + r), _ORANGE),
]
BUOY: Prop = [
    *(
        (_circle(r) - 0.3 * (0.48 - r), np.array([30.0, 225, 255]) * (1.2 - r))
        for r in np.linspace(0.48, 0.15, 10)
    ),
    (_rectangle(-0.47, -0.06, 0.47, 0.08), np.array([35.0, 35, 35])),
]
CLUTTER: tuple[Prop, ...] = (
    [(_circle(0.4, 3), np.array([150.0, 70, 130]))],
    [
        (_rectangle(-0.5, -0.4, 0.5, 0.4), np.array([60.0, 62, 66])),
        (_rectangle(-0.4, -0.3, 0.4, 0.3), np.array([205.0, 205, 200])),
    ],
    [(_circle(0.5, 7) * [1.2, 0.7], np.array([60.0, 85, 80]))],
)
