"""Drawing a pool: tiles, lane lines, caustics and haze, with props drifting through the view."""

import math

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.demo.props import BUOY, CLUTTER, GATE, Pose, Prop, draw, extent

WIDTH, HEIGHT = 320, 240
SCENE_SECONDS = 4.0
_HORIZON = 70
TARGETS = {"gate": GATE, "buoy": BUOY}
_TARGET_SCENES = (("gate",), ("buoy",), ("gate", "buoy"))
_SIZES = (40, 58)
_TILT = 0.12


class Pool:
    """One run. Scenes last SCENE_SECONDS, and every second one shows a gate, a buoy or both."""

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
    def targets(time: float) -> tuple[str, ...]:
        """Name the targets in the frame at this time."""
        pair, is_second = divmod(int(time // SCENE_SECONDS), 2)
        return _TARGET_SCENES[pair % len(_TARGET_SCENES)] if is_second else ()

    @staticmethod
    def shows_target(time: float) -> bool:
        """Whether the frame at this time has a target in it."""
        return bool(Pool.targets(time))

    def boxes(self, time: float) -> dict[str, Box]:
        """Return the true box of each target in the frame at this time."""
        size = np.array([WIDTH, HEIGHT] * 2)
        return {
            name: tuple((extent(TARGETS[name], pose) / size).clip(0, 1).tolist())
            for name, pose in self._target_poses(time).items()
        }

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

        for prop, pose in self._clutter(time):
            draw(view, prop, pose)
        for name, pose in self._target_poses(time).items():
            draw(view, TARGETS[name], pose)

        haze = 0.25 + 0.1 * math.sin(0.13 * time + self._seed)
        view = cv2.addWeighted(cv2.GaussianBlur(view, (3, 3), 0), 1 - haze, water, haze, 0)
        offset = round(time * 24) * 37 % HEIGHT
        return cv2.add(view, self._grain[offset : offset + HEIGHT], dtype=cv2.CV_8U)

    def _clutter(self, time: float) -> list[tuple[Prop, Pose]]:
        scene, age = divmod(time, SCENE_SECONDS)
        rng = np.random.default_rng([self._seed, int(scene)])
        return [
            (CLUTTER[index], _drifting(rng, age, (40, 280), (150, 215), math.pi))
            for index in rng.integers(len(CLUTTER), size=rng.integers(3))
        ]

    def _target_poses(self, time: float) -> dict[str, Pose]:
        scene, age = divmod(time, SCENE_SECONDS)
        rng = np.random.default_rng([self._seed, int(scene), 1])
        names = self.targets(time)
        lanes = [(80, 240)] if len(names) == 1 else [(80, 100), (230, 250)][:: rng.choice((1, -1))]
        return {
            name: _drifting(rng, age, lane, (70, 165), _TILT)
            for name, lane in zip(names, lanes, strict=False)
        }


def _drifting(
    rng: np.random.Generator, age: float, xs: tuple[int, int], ys: tuple[int, int], tilt: float
) -> Pose:
    """Start a prop somewhere in these ranges, and let it drift, turn and draw nearer."""
    centre = np.array([rng.uniform(*xs), rng.uniform(*ys)]) + rng.uniform(-6, 6, 2) * age
    angle = tilt * (rng.uniform(-1, 1) + rng.uniform(-0.1, 0.1) * age)
    return Pose(centre, angle, rng.uniform(*_SIZES) * (1 + 0.06 * age))
