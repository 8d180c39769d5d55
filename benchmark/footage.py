"""A footage folder: `tasks/*.csv` with the columns path, sequence, target, fold and boxes."""

import csv
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array


@dataclass(frozen=True)
class Task:
    """One detection task, its rows in time order within each sequence."""

    name: str
    paths: list[Path]
    site: str
    """The top folder that its frames come from."""
    sequences: Array
    is_target: Array
    folds: Array
    boxes: list[list[list[float]]]
    """For each frame, any number of left, top, right, bottom."""


def read_image(path: Path) -> Array:
    """Read one frame as BGR."""
    image = cv2.imread(str(path))
    if image is None:
        raise SystemExit(f"cannot read {path}")
    return image


def read_tasks(folder: Path) -> list[Task]:
    """Read every task of a footage folder."""
    tasks = []
    for file in sorted(folder.glob("tasks/*.csv")):
        rows = list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))
        boxes = [filter(None, (row.get("boxes") or "").split(";")) for row in rows]
        tasks.append(
            Task(
                file.stem,
                [folder / row["path"] for row in rows],
                Path(rows[0]["path"]).parts[0],
                np.unique([row["sequence"] for row in rows], return_inverse=True)[1],
                np.array([row["target"] == "1" for row in rows]),
                np.array([int(row["fold"]) for row in rows]),
                [[[float(edge) for edge in box.split()] for box in each] for each in boxes],
            )
        )
    if not tasks:
        raise SystemExit(f"{folder} has no tasks/*.csv")
    return tasks
