"""What the labels say of each sample, in one pass over a recording."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.recordings.labels.loose_images import IMAGE_SPACING
from k2dnmf_ros.recordings.labels.rows import BACKGROUND, IGNORE, ROUNDING, LabelRow
from k2dnmf_ros.recordings.labels.sources import source_of
from k2dnmf_ros.recordings.labels.timeline import Timeline
from k2dnmf_ros.recordings.recording import Frame, clock_text

_FURTHEST = 0.2
"""Seconds between a box and its sample, beyond which the target will have moved."""
_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Annotation:
    """One sample's labels. If it is neither labelled nor ignored, no row speaks of it."""

    is_labelled: bool = False
    """Whether it counts. If so, every target that is not in `targets` is absent."""
    is_ignored: bool = False
    targets: frozenset[str] = frozenset()
    boxes: Mapping[str, tuple[Box, ...]] = field(default_factory=dict, hash=False)
    """For those of the targets that have any."""
    source: str = ""
    """For an image, a name that its copies share: they belong in one fold. Otherwise empty."""

    def label(self, target: str) -> str:
        """Return the target's name, background, ignore or nothing, as this target sees it."""
        if self.is_labelled:
            return target if target in self.targets else BACKGROUND
        return IGNORE if self.is_ignored else ""


class Annotator:
    """Ask it about every sample in order, labelled or not, and then for its warnings."""

    def __init__(
        self,
        name: str,
        rows: Sequence[LabelRow],
        rate: float,
        images: Sequence[Path] = (),
        warnings: Sequence[str] = (),
    ) -> None:
        self._name, self._rows, self._images, self._warnings = name, rows, images, warnings
        self._rate = 1 / IMAGE_SPACING if images else rate
        self._timeline = Timeline(rows)
        self._boxes = sorted((row for row in rows if row.box), key=lambda row: row.start)
        self._box_times = [row.start for row in self._boxes]
        self._latest: Frame | None = None
        self._samples: list[tuple[float, range]] = []
        """Each sample's time, and which of the boxes it took."""

    def at(self, frame: Frame) -> Annotation:
        """Return a sample's labels without decoding it. Asking again changes nothing."""
        if frame is not self._latest:
            self._latest = frame
            self._samples.append((frame.time, self._nearest_boxes(frame)))
        source = source_of(self._images[round(frame.time / IMAGE_SPACING)]) if self._images else ""
        labels = self._timeline.at(frame.time)
        if IGNORE in labels:
            return Annotation(is_ignored=True, source=source)
        boxes: dict[str, tuple[Box, ...]] = {}
        for row in (self._boxes[index] for index in self._samples[-1][1]):
            is_ignored = IGNORE in self._timeline.at(row.start)
            if row.box and not is_ignored and row.box not in boxes.get(row.label, ()):
                boxes[row.label] = (*boxes.get(row.label, ()), row.box)
        targets = labels.union(boxes) - {BACKGROUND}
        return Annotation(bool(labels or boxes), False, targets, boxes, source)

    def damaged(self) -> None:
        """Take back the latest sample, which would not decode, so the next can have its boxes."""
        if self._latest:
            self._latest = None
            self._samples.pop()

    def warnings(self) -> list[str]:
        """After the pass, name the rows that met no sample, as in a camera dropout."""
        times = sorted(time for time, _ in self._samples)
        taken = {index for _, boxes in self._samples for index in boxes}
        unmet = [
            f"{row.origin}: no sample falls in {row.label}{_span(row)}, so it is not counted"
            for row in self._rows
            if not row.box
            and row.label != IGNORE
            and bisect_left(times, row.start) == bisect_left(times, row.end)
        ] + [
            f"{row.origin}: no sample lies at {clock_text(row.start)}, so the box of {row.label} "
            "is not used"
            for index, row in enumerate(self._boxes)
            if index not in taken
        ]
        if len(unmet) > _MOST_WARNINGS:
            unmet[_MOST_WARNINGS:] = [f"{len(unmet) - _MOST_WARNINGS} more rows met no sample"]
        return [f"{self._name}: {warning}" for warning in (*self._warnings, *unmet)]

    def _nearest_boxes(self, frame: Frame) -> range:
        """Take the boxes that are left, up to halfway to where the next sample can be.

        A stream cannot look ahead, but the next sample comes no sooner than the sampler's next
        slot of header stamps.
        """
        period = 1 / self._rate
        to_next_slot = period * (1 - frame.stamp * round(self._rate * 10**6) % 10**15 / 10**15)
        reach = min(max(to_next_slot / 2, min(ROUNDING, period / 2)), _FURTHEST)
        first = max(
            self._samples[-1][1].stop if self._samples else 0,
            bisect_left(self._box_times, frame.time - _FURTHEST),
        )
        stop = max(first, bisect_right(self._box_times, frame.time + reach))
        # Only a time in whole tenths can have been rounded that far from its sample.
        for index in range(first, stop):
            time = self._box_times[index]
            if time > frame.time + max(to_next_slot / 2, 1e-3) and round(time, 1) != round(time, 6):
                return range(first, index)
        return range(first, stop)


def _span(row: LabelRow) -> str:
    return "" if row.end == math.inf else f" from {clock_text(row.start)} to {clock_text(row.end)}"
