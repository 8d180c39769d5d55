"""The splits of a YOLO dataset, each as a run of images with their labels."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.labels.data_yaml import HELD_OUT_SPLITS, TRAINING_SPLIT, DataYaml
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.loose_images import at_image
from k2dnmf_ros.recordings.labels.rows import BACKGROUND, IGNORE, LabelRow, Origin
from k2dnmf_ros.recordings.labels.sources import in_source_order, leak_warning
from k2dnmf_ros.recordings.labels.text import read_text

_OVERHANG = 1.0
"""Frames by which a turned box may stick out. A number further out than that is in pixels."""


@dataclass(frozen=True)
class Split:
    """One split's images in the order of their sources, and their rows at those times."""

    path: Path
    images: tuple[Path, ...]
    rows: list[LabelRow]
    warnings: list[str]


def read_splits(dataset: DataYaml, held_out: bool, faults: Faults) -> list[Split]:
    """Read the training split, or else all of the others."""
    splits: list[Split] = []
    seen: set[Path] = set()
    missing = []
    for key in HELD_OUT_SPLITS if held_out else (TRAINING_SPLIT,):
        places = {entry: dataset.locate(entry) for entry in dataset.splits[key]}
        missing += [f"{entry} ({key})" for entry, place in places.items() if not place]
        found = [place for place in places.values() if place]
        images = {image for place in found for image in dataset.images(place, faults)} - seen
        seen |= images
        if images:
            splits.append(_split(dataset, found[0], in_source_order(images), faults))

    # Roboflow lists a validation and a test split even where it exported only one of them.
    lost = f"cannot find {', '.join(missing)}"
    if not splits or (missing and not held_out):
        faults.refuse()
        wanted = "val or test" if held_out else TRAINING_SPLIT
        raise LabelError(f"{dataset.path}: {lost if missing else f'no images in a {wanted} split'}")
    if not any(split.rows for split in splits):
        faults.refuse()
        image = splits[0].images[0]
        raise LabelError(
            f"{dataset.path}: no image has a label file; that of {image} would be "
            f"{_label_files(image)[0]}"
        )
    if missing:
        splits[0].warnings.append(f"{lost}, which {dataset.path} lists too")
    if held_out:
        found = list(filter(None, map(dataset.locate, dataset.splits[TRAINING_SPLIT])))
        training = [image for place in found for image in dataset.images(place, Faults())]
        for split in splits:
            split.warnings.extend(filter(None, [leak_warning(split.images, training)]))
    return splits


def _split(dataset: DataYaml, path: Path, images: list[Path], faults: Faults) -> Split:
    files = [next(filter(os.path.isfile, _label_files(image)), None) for image in images]
    if not any(files):
        return Split(path, tuple(images), [], ["no image has a label file, so none is labelled"])
    rows = []
    for index, (image, file) in enumerate(zip(images, files, strict=True)):
        shown = _read_label_file(dataset, image, file, faults) if file else []
        shown = shown or [LabelRow(image, 0, math.inf, BACKGROUND, Origin(str(file or image)))]
        rows += [at_image(row, path, index) for row in shown]
    warnings = []
    if None in files:
        warnings.append(
            f"{files.count(None)} of {len(files)} images have no label file, and count as "
            f"background; the first is {images[files.index(None)].name}"
        )
    return Split(path, tuple(images), rows, warnings)


def _label_files(image: Path) -> list[Path]:
    """List where an image's labels may be: under `labels` for the last `images`, or beside it."""
    beside = image.with_suffix(".txt")
    parts = list(Path(os.path.abspath(beside)).parts)
    folders = [index for index, part in enumerate(parts) if part.lower() == "images"]
    if not folders:
        return [beside]
    before, after = parts[: folders[-1]], parts[folders[-1] + 1 :]
    return [Path(*before, "labels", *after), Path(*before, "Labels", *after), beside]


def _read_label_file(dataset: DataYaml, image: Path, file: Path, faults: Faults) -> list[LabelRow]:
    rows = []
    for line, text in enumerate(read_text(file).splitlines(), 1):
        if text.strip():
            origin = Origin(str(file), line)
            with faults.at(origin):
                name, box = _object(dataset, text)
                if name != BACKGROUND:
                    rows.append(
                        LabelRow(image, 0, 0, name, origin, None if name == IGNORE else box)
                    )
    return rows


def _object(dataset: DataYaml, text: str) -> tuple[str, Box | None]:
    """Read one line. A polygon or a turned box gives the upright box around it."""
    try:
        number, *values = map(float, text.split())
    except ValueError as error:
        raise LabelError("this is not a class number followed by coordinates") from error
    if not number.is_integer() or int(number) not in dataset.names:
        raise LabelError(f"class {number:g} is not among the names in {dataset.path}")
    values = values[:4] if dataset.has_keypoints else values
    if not all(-_OVERHANG <= value <= 1 + _OVERHANG for value in values):
        raise LabelError("the coordinates must be fractions of the image, not pixels")
    if len(values) == 4 and min(values[2:]) >= 0:
        x, y, width, height = values
        values = [x - width / 2, y - height / 2, x + width / 2, y + height / 2]
    elif len(values) < 6 or len(values) % 2:
        raise LabelError("after the class must come x, y, width and height, or a polygon's points")
    inside = [min(max(value, 0.0), 1.0) for value in values]
    xs, ys = inside[::2], inside[1::2]
    has_area = min(xs) < max(xs) and min(ys) < max(ys)
    return dataset.names[int(number)], (min(xs), min(ys), max(xs), max(ys)) if has_area else None
