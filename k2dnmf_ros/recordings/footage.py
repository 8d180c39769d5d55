"""Recordings together with what each stretch of them shows."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from k2dnmf_ros.errors import LabelError, RecordingError
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET, Stretch, read_labels
from k2dnmf_ros.recordings.recording import clock_text

_ROUNDING = 1.0
"""Seconds by which a typed end may overshoot the recording."""


@dataclass(frozen=True)
class Footage:
    """A recording and its labelled stretches, in order and without overlap."""

    path: Path
    stretches: tuple[Stretch, ...]

    @cached_property
    def _starts(self) -> list[float]:
        return [stretch.start for stretch in self.stretches]

    def label_at(self, time: float) -> str:
        """Return the label, or an empty string for unlabelled time."""
        index = bisect_right(self._starts, time) - 1
        return (
            self.stretches[index].label if index >= 0 and time < self.stretches[index].end else ""
        )

    def check_within(self, duration: float) -> None:
        """Refuse a row that runs past the end: it was probably meant for another recording."""
        for stretch in self.stretches:
            if math.inf > stretch.end > duration + _ROUNDING or stretch.start > duration:
                hint = ""
                if stretch.end % 60 == 0 and 60 < stretch.end <= 60 * (duration + _ROUNDING):
                    hint = " (a spreadsheet turns m:ss into h:mm:00; if so, type seconds)"
                raise LabelError(
                    f"{stretch.origin}: {clock_text(stretch.end)} is past the end of "
                    f"{self.path}, which lasts {clock_text(duration)}{hint}"
                )


def gather_footage(
    target: Sequence[Path] = (),
    background: Sequence[Path] = (),
    labels: Path | None = None,
    unlabelled: Sequence[Path] = (),
) -> list[Footage]:
    """Merge whole recordings and a labels file into one entry a recording."""
    stretches = [
        Stretch(path, 0, math.inf, label, f"the {label} list")
        for label, paths in ((TARGET, target), (BACKGROUND, background))
        for path in {path.resolve(): path for path in paths}.values()
    ] + (read_labels(labels) if labels else [])

    found: dict[Path, tuple[Path, list[Stretch]]] = {}
    for stretch in stretches:
        found.setdefault(stretch.recording.resolve(), (stretch.recording, []))[1].append(stretch)
    for path in unlabelled:
        found.setdefault(path.resolve(), (path, []))

    footage = []
    for path, rows in found.values():
        if not path.exists():
            raise RecordingError(f"{path}: no such recording")
        rows.sort(key=lambda stretch: stretch.start)
        for earlier, later in pairwise(rows):
            if later.start < earlier.end:
                raise LabelError(
                    f"{later.origin} overlaps {earlier.origin}: "
                    f"give each moment of {path} one label"
                )
        footage.append(Footage(path, tuple(rows)))
    return footage
