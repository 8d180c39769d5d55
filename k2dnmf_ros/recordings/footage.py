"""Recordings together with what they show."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from k2dnmf_ros.recordings.folder import ImageFolder, images_in
from k2dnmf_ros.recordings.labels.annotation import Annotator
from k2dnmf_ros.recordings.labels.data_yaml import read_data_yaml
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.labels_file import label_rows
from k2dnmf_ros.recordings.labels.loose_images import join_images, recording_key
from k2dnmf_ros.recordings.labels.names import settle_names
from k2dnmf_ros.recordings.labels.rows import BACKGROUND, TARGET, LabelRow
from k2dnmf_ros.recordings.labels.table import read_table
from k2dnmf_ros.recordings.labels.timeline import check_overlaps
from k2dnmf_ros.recordings.labels.whole import Given, Listed, whole_rows
from k2dnmf_ros.recordings.labels.yolo import Split, read_splits
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.recording import Recording, clock_text

_OVERSHOOT = 1.0
"""Seconds by which a typed end may pass the end of the recording."""


@dataclass(frozen=True)
class Footage:
    """A recording and its labels."""

    path: Path
    rows: tuple[LabelRow, ...] = ()
    """In order of their start. Unlabelled footage has none."""
    targets: tuple[str, ...] = ()
    """Those of all the footage that was gathered with it: each is present here, or absent."""
    images: tuple[Path, ...] = ()
    """If there are any, they are the recording, and `path` only names it."""
    warnings: tuple[str, ...] = ()
    """From reading the labels. The annotator passes them on."""

    @contextmanager
    def open(self, topic: str = "") -> Iterator[Recording]:
        """Open the recording, and check that the rows lie within it."""
        with (
            nullcontext(ImageFolder(self.path, list(self.images)))
            if self.images
            else open_recording(self.path, topic)
        ) as recording:
            self.check_within(recording.duration)
            yield recording

    def annotator(self, recording: Recording, rate: float) -> Annotator:
        """Begin a pass over the open recording, at `rate` samples a second."""
        images = self.images
        if not images and isinstance(recording, ImageFolder):
            images = tuple(images_in(self.path))
        return Annotator(recording.name, self.rows, rate, images, self.warnings)

    def check_within(self, duration: float) -> None:
        """Refuse rows that run past the end: they were probably meant for another recording."""
        faults, latest = Faults(), duration + _OVERSHOOT
        for row in self.rows:
            if math.inf > row.end > latest or (row.start > duration and not row.box):
                hint = ""
                if row.end % 60 == 0 and 60 < row.end <= 60 * latest:
                    hint = " (a spreadsheet turns m:ss into h:mm:00; if so, type seconds)"
                faults.add(
                    row.origin,
                    f"{clock_text(row.end)} is past the end of {self.path}, which lasts "
                    f"{clock_text(duration)}{hint}",
                )
        faults.refuse()


def gather_footage(
    target: Listed = (),
    background: Listed = (),
    labels: Given | None = None,
    unlabelled: Listed = (),
    *,
    held_out: bool = False,
    known: Sequence[str] = (),
) -> list[Footage]:
    """Merge what the user gave, as they gave it, into one entry a recording.

    `labels` is a labels file or a YOLO dataset's `data.yaml`, of which the training split is
    taken, or with `held_out` the others. `known` has the targets of a model that is to be
    evaluated, so that the labels are spelt as they are there.
    """
    faults = Faults()
    rows = whole_rows(target, TARGET, faults) + whole_rows(background, BACKGROUND, faults)
    splits: list[Split] = []
    classes: list[str] = []
    if labels:
        file = Path(os.path.expanduser(labels))
        if file.suffix.lower() in (".yaml", ".yml"):
            dataset = read_data_yaml(file)
            classes = [name for _, name in sorted(dataset.names.items())]
            splits = read_splits(dataset, held_out, faults)
        else:
            rows += label_rows(read_table(file, faults), faults)
    split_rows = [row for split in splits for row in split.rows]
    settled, targets = settle_names(rows + split_rows, known, classes, faults)

    remaining = iter(settled)
    recordings: dict[str, list[LabelRow]] = {}
    for row in (*islice(remaining, len(rows)), *whole_rows(unlabelled, "", faults)):
        recordings.setdefault(recording_key(row.recording), []).append(row)
    footage = []
    for its_rows in recordings.values():
        path, images, joined = join_images(its_rows, faults)
        ordered = sorted((row for row in joined if row.label), key=lambda row: row.start)
        check_overlaps(ordered, faults)
        footage.append(Footage(path, tuple(ordered), targets, images))
    for split in splits:
        ordered = list(islice(remaining, len(split.rows)))
        footage.append(
            Footage(split.path, tuple(ordered), targets, split.images, tuple(split.warnings))
        )
    faults.refuse()
    return footage


def target_names(footage: Sequence[Footage]) -> tuple[str, ...]:
    """List the targets in the order in which the user named them."""
    return tuple(dict.fromkeys(name for each in footage for name in each.targets))
