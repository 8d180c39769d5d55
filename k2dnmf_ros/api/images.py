"""Images in memory, with their labels, to a dataset."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box, Size, check_image
from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.progress import Warn
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.loose_images import IMAGE_SPACING
from k2dnmf_ros.recordings.labels.names import clean_name, settle_names
from k2dnmf_ros.recordings.labels.rows import BACKGROUND, IGNORE, TARGET, LabelRow, Origin
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.intake import Intake

NAME = "images"


def image_dataset(
    images: Iterable[Array], labels: Iterable[Any], framing: Framing, warn: Warn
) -> Dataset:
    """Take the images as one recording, in time order, reading them once."""
    rows, targets = _read_labels(list(labels))
    intake = Intake(targets, framing)
    if blank := intake.take(NAME, "", _labelled(images, rows)):
        warn(f"left out {blank} black, white or flat images")
    return intake.dataset(warn)


def _labelled(
    images: Iterable[Array], rows: Sequence[Sequence[LabelRow]]
) -> Iterator[tuple[Example, Size]]:
    count = 0
    for count, image in enumerate(images, 1):
        if count > len(rows):
            raise LabelError(f"there are more images than the {len(rows)} labels: give one each")
        own, pixels = rows[count - 1], check_image(image, f"images[{count - 1}]")
        names = frozenset(row.label for row in own) - {BACKGROUND}
        if IGNORE in names:
            continue
        boxes: dict[str, list[Box]] = {}
        for row in own:
            if row.box:
                boxes.setdefault(row.label, []).append(row.box)
        time, size = (count - 1) * IMAGE_SPACING, (pixels.shape[1], len(pixels))
        yield Example(pixels, names, 0, time, boxes), size
    if count < len(rows):
        raise LabelError(f"there are {count} images but {len(rows)} labels: give one each")


def _read_labels(labels: Sequence[Any]) -> tuple[list[list[LabelRow]], tuple[str, ...]]:
    """Return each image's rows, and the targets. Names are held to the labels file's rules."""
    faults, rows = Faults(), list[LabelRow]()
    for index, label in enumerate(labels):
        origin = Origin(f"labels[{index}]")
        with faults.at(origin):
            named = _named_boxes(label)
            if BACKGROUND in dict(named) and set(dict(named)) - {BACKGROUND, IGNORE}:
                raise LabelError("background means that no target is in view, but one is named")
            rows += [LabelRow(Path(NAME), index, index, name, origin, box) for name, box in named]
    rows, targets = settle_names(rows, (), (), faults)
    faults.refuse()
    by_image: list[list[LabelRow]] = [[] for _ in labels]
    for row in rows:
        by_image[int(row.start)].append(row)
    return by_image, targets


def _named_boxes(label: Any) -> list[tuple[str, Box | None]]:
    if isinstance(label, int | np.integer | np.bool_) and label in (0, 1):
        label = TARGET if label else BACKGROUND
    names = [label] if isinstance(label, str) or not isinstance(label, Iterable) else list(label)
    if not all(isinstance(name, str) for name in names):
        raise LabelError(
            f"{label!r} is no label: give a name, 'background', 'ignore', a list of names, or a "
            "dictionary of names and boxes"
        )
    boxes = label if isinstance(label, Mapping) else {}
    return [(clean_name(name), box) for name in names for box in _boxes(boxes.get(name))]


def _boxes(given: Any) -> list[Box | None]:
    """Read one box, several, or none."""
    try:
        edges = np.array([] if given is None else given, float)
    except (TypeError, ValueError):
        edges = np.array([np.nan])
    if not edges.size:
        return [None]
    if edges.shape[-1:] == (4,):
        edges = edges.reshape(-1, 4)
        if ((edges[:, :2] >= 0) & (edges[:, :2] < edges[:, 2:]) & (edges[:, 2:] <= 1)).all():
            return [tuple(box) for box in edges.tolist()]
    raise LabelError(
        f"{given!r} is no box: give left, top, right and bottom as fractions from 0 to 1"
    )
