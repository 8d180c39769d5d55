"""The axis of a path marker, against a reference that is derived from its colour."""

import math
from pathlib import Path

import cv2
import numpy as np

from benchmark.accuracy.location import BOXED_FRAMES
from benchmark.accuracy.trials import in_parallel, predictions, trained
from benchmark.footage import NEW_RUN, SAME_FOOTAGE, Task, read_image, read_tasks
from benchmark.table import print_table
from k2dnmf_ros.arrays import Array

_SMALLEST_AREA, _LEAST_ELONGATION = 0.004, 2.0


def run(folder: Path, seeds: range) -> None:
    """Print the errors in degrees. A frame that is given no axis counts as 90 off."""
    cases = [
        (task, boxed)
        for task in read_tasks(folder, SAME_FOOTAGE, NEW_RUN)
        if "marker" in task.name
        for boxed in ((0, BOXED_FRAMES) if any(shot.boxes for shot in task.shots) else (0,))
    ]
    results = iter(in_parallel(_errors, [(*case, seed) for case in cases for seed in seeds]))
    rows = []
    for task, boxed in cases:
        errors = np.array([next(results) for _ in seeds])
        figures = f"{np.median(errors):.1f}°", f"{np.mean(errors <= 10):.0%}"
        rows.append([f"{task.group}/{task.name}", boxed, errors.shape[1], *figures])
    print_table("Axis", ["", "boxed frames", "tested", "median error", "within 10°"], rows)


def reference(bgr: Array) -> tuple[float, Array] | None:
    """Return the long axis and the mask of the largest orange patch, if that is long enough."""
    blue, green, red = np.moveaxis(cv2.GaussianBlur(bgr, (0, 0), 2), 2, 0).astype(float)
    redness: Array = red - (green + blue) / 2
    redness = redness - float(np.median(redness))
    redness[red < 0.8 * np.median(red)] = 0  # Dark lane lines are less blue than water, too.
    is_orange = np.asarray(redness > 0.5 * np.percentile(redness, 99.5), np.uint8)
    closed = cv2.morphologyEx(is_orange, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    count, patches, statistics, _ = cv2.connectedComponentsWithStats(closed)
    if count < 2:
        return None
    mask = patches == 1 + statistics[1:, cv2.CC_STAT_AREA].argmax()
    variances, directions = np.linalg.eigh(np.cov(np.nonzero(mask)))
    if mask.mean() < _SMALLEST_AREA or variances[1] < _LEAST_ELONGATION**2 * variances[0]:
        return None
    return math.atan2(*directions[:, 1]), mask


def _errors(task: Task, boxed: int, seed: int) -> list[float]:
    errors = []
    for training, test in task.splits():
        model, shots = trained(training, seed, boxed=boxed).model, [s for s in test if s.targets]
        for shot, prediction in zip(shots, predictions(model, shots), strict=True):
            if truth := reference(read_image(shot.path)):
                axis = prediction.best.axis
                turn = 90 if axis is None else math.degrees(axis - truth[0]) % 180
                errors.append(min(turn, 180 - turn))
    return errors
