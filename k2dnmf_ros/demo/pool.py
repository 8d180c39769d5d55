"""Drawing a pool: tiles, lane lines, caustics and haze, with props drifting through the view."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array

WIDTH, HEIGHT = 320, 240
SCENE_SECONDS = 4.0
_HORIZON = 70
_SHIFT = 4
"""Fractional bits of a coordinate, so that slow motion is smooth."""


@dataclass(frozen=True)
class _Pose:
    centre: Array
    angle: float
    size: float
    phase: float

    def place(self, outline: Array) -> Array:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        points = self.size * outline @ np.array([[cos, sin], [-sin, cos]]) + self.centre
        return np.asarray(points * (1 << _SHIFT), np.int32)


def _fill(canvas: Array, pose: _Pose, outline: Array, colour: Array) -> None:
    cv2.fillPoly(canvas, [pose.place(outline)], colour.tolist(), cv2.LINE_AA, _SHIFT)


def _rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def _circle(radius: float, corners: int = 32) -> Array:
    angles = np.linspace(0, 2 * math.pi, corners, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _cylinder(canvas: Array, pose: _Pose) -> None:
    colour = np.array([40.0, 190, 245])
    for end in (-1, 1):
        _fill(canvas, pose, _circle(0.16) * [0.5, 1] + [end, 0], 0.6 * colour)
    for edge in np.linspace(0.16, 0.03, 5):
        _fill(canvas, pose, _rectangle(-1, -edge, 1, edge), colour * (1.08 - 3 * edge))


def _cable(canvas: Array, pose: _Pose) -> None:
    along = np.linspace(-2.2, 2.2, 40)
    line = pose.place(np.column_stack([along, 0.22 * np.sin(1.6 * along + pose.phase)]))
    for colour, thickness in (((25, 120, 160), 7), ((45, 200, 250), 3)):
        cv2.polylines(canvas, [line], False, colour, thickness, cv2.LINE_AA, _SHIFT)


def _ball(canvas: Array, pose: _Pose) -> None:
    for radius in np.linspace(0.45, 0.1, 6):
        _fill(canvas, pose, _circle(radius), np.array([70.0, 60, 230]) * (1.1 - radius))


def _crate(canvas: Array, pose: _Pose) -> None:
    _fill(canvas, pose, _rectangle(-0.5, -0.4, 0.5, 0.4), np.array([60.0, 62, 66]))
    _fill(canvas, pose, _rectangle(-0.4, -0.3, 0.4, 0.3), np.array([205.0, 205, 200]))


def _rock(canvas: Array, pose: _Pose) -> None:
    _fill(canvas, pose, _circle(0.5, 7) * [1.2, 0.7], np.array([60.0, 85, 80]))


_Prop = Callable[[Array, _Pose], None]
_TARGETS: tuple[_Prop, ...] = (_cylinder, _cable)
_OTHERS: tuple[_Prop, ...] = (_ball, _crate, _rock)


class Pool:
    """One run. Scenes last SCENE_SECONDS, and every second one shows a cylinder or a cable."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        rng = np.random.default_rng(seed)
        self._water = np.array([165.0, 135, 45]) + rng.uniform(-12, 12, 3)
        self._floor = np.full((256, 256, 3), (215, 200, 150), np.uint8)
        self._floor[::16] = self._floor[:, ::16] = (190, 175, 130)
        self._floor[:, 116:140] = (80, 55, 35)
        rows, columns = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
        distance = 60 / np.maximum(rows - _HORIZON, 1)
        self._ground = (columns - WIDTH / 2) * distance * 2, 500 * distance
        self._clarity = np.exp(-0.75 * distance)
        self._grain = rng.normal(0, 2.5, (2 * HEIGHT, WIDTH, 3)).astype(np.int16)

    @staticmethod
    def shows_target(time: float) -> bool:
        """Whether the frame at this time has a target in it."""
        return int(time // SCENE_SECONDS) % 2 == 1

    def frame(self, time: float) -> Array:
        """Draw the camera's view, in BGR."""
        x, y = self._ground
        x, y = x + 90 * math.sin(0.21 * time + self._seed), y + 25 * time % 256
        floor = cv2.remap(self._floor, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        ripple = np.sin(0.11 * x + 2 * time + 1.5 * np.sin(0.07 * y)) + np.sin(0.13 * y - time)
        caustics = (38 * np.exp(-5 * ripple**2)).astype(np.uint8)
        floor = cv2.add(floor, cv2.merge([caustics] * 3))
        water = np.tile(self._water.astype(np.uint8), (HEIGHT, WIDTH, 1))
        view = cv2.blendLinear(floor, water, self._clarity, 1 - self._clarity)

        scene, age = divmod(time, SCENE_SECONDS)
        rng = np.random.default_rng([self._seed, int(scene)])
        props = [_OTHERS[index] for index in rng.integers(len(_OTHERS), size=rng.integers(3))]
        if self.shows_target(time):
            props.append(_TARGETS[int(scene) // 2 % len(_TARGETS)])
        for prop in props:
            centre = rng.uniform((80, 80), (240, 170)) + rng.uniform(-8, 8, 2) * age
            angle = rng.uniform(0, math.pi) + rng.uniform(-0.3, 0.3) * age
            prop(view, _Pose(centre, angle, rng.uniform(40, 65) * (1 + 0.06 * age), time))

        haze = 0.25 + 0.1 * math.sin(0.13 * time + self._seed)
        view = cv2.addWeighted(cv2.GaussianBlur(view, (3, 3), 0), 1 - haze, water, haze, 0)
        offset = round(time * 24) * 37 % HEIGHT
        return cv2.add(view, self._grain[offset : offset + HEIGHT], dtype=cv2.CV_8U)
