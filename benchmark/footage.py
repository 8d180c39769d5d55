"""A footage folder: detection tasks on real frames, laid out as docs/accuracy.md describes."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box

SAME_FOOTAGE, NEW_RUN, NEW_SITE, SHORT_VISIT = "tasks", "new-run", "new-site", "short visit"


@dataclass(frozen=True)
class Shot:
    """One labelled frame."""

    path: Path
    sequence: str
    targets: frozenset[str]
    boxes: dict[str, list[Box]]
    fold: str

    @property
    def site(self) -> str:
        """The top folder that the frame is in."""
        return self.path.parent.parent.name


@dataclass(frozen=True)
class Task:
    """Frames in time order within each sequence."""

    group: str
    name: str
    shots: list[Shot]

    @property
    def is_target(self) -> Array:
        """Whether each frame shows a target."""
        return np.array([bool(shot.targets) for shot in self.shots])

    def splits(self) -> list[tuple[list[Shot], list[Shot]]]:
        """Return the frames to train on and to test on, once for each figure that is averaged."""
        folds = {shot.fold for shot in self.shots}
        pairs = [(folds - {fold}, fold) for fold in sorted(folds)]
        if self.group in (NEW_SITE, SHORT_VISIT):
            pairs = [({"train", "few"} if self.group == SHORT_VISIT else {"train"}, "test")]
        return [
            ([s for s in self.shots if s.fold in train], [s for s in self.shots if s.fold == test])
            for train, test in pairs
        ]


def read_image(path: Path) -> Array:
    """Read one frame as BGR."""
    image = cv2.imread(str(path))
    if image is None:
        raise SystemExit(f"cannot read {path}")
    return image


def read_tasks(folder: Path, *groups: str) -> list[Task]:
    """Read the tasks of these groups, or of all. Their one target is called `target`."""
    tasks = []
    for group in groups or (SAME_FOOTAGE, NEW_RUN, NEW_SITE, SHORT_VISIT):
        for file in sorted(folder.glob(f"{NEW_SITE if group == SHORT_VISIT else group}/*.csv")):
            shots = [
                Shot(
                    folder / row["path"],
                    row["sequence"],
                    frozenset(["target"] if row["target"] == "1" else []),
                    _boxes(f"target {box}" for box in row["boxes"].split(";") if box),
                    row["fold"],
                )
                for row in _rows(file)
            ]
            tasks.append(Task(group, file.stem, shots))
    if not tasks:
        raise SystemExit(f"{folder} has no tasks")
    return tasks


def read_props(folder: Path) -> list[Task]:
    """Read the frames with all their classes. Each sequence is a fold."""
    return [
        Task(
            "props",
            file.stem,
            [
                Shot(
                    folder / row["path"],
                    row["sequence"],
                    frozenset(filter(None, row["classes"].split(";"))),
                    _boxes(filter(None, row["boxes"].split(";"))),
                    row["sequence"],
                )
                for row in _rows(file)
            ],
        )
        for file in sorted(folder.glob("props/*.csv"))
    ]


def _rows(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))


def _boxes(texts: Iterable[str]) -> dict[str, list[Box]]:
    boxes: dict[str, list[Box]] = {}
    for name, left, top, right, bottom in map(str.split, texts):
        boxes.setdefault(name, []).append((float(left), float(top), float(right), float(bottom)))
    return boxes
