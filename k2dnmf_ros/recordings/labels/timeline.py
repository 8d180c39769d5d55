"""One recording's rows laid over each other: which labels hold when, and which cannot both."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.rows import BACKGROUND, IGNORE, ROUNDING, LabelRow


class Timeline:
    """The labels of the stretches that hold at each time."""

    def __init__(self, rows: Sequence[LabelRow]) -> None:
        stretches = [row for row in rows if not row.box]
        changes = sorted(
            [(row.start, 1, row.label) for row in stretches]
            + [(row.end, -1, row.label) for row in stretches]
        )
        self._times = [time for time, _, _ in changes]
        self._labels: list[frozenset[str]] = [frozenset()]
        holding: Counter[str] = Counter()
        for _, step, label in changes:
            holding[label] += step
            self._labels.append(frozenset(+holding))

    def at(self, time: float) -> frozenset[str]:
        """Return the labels, reserved ones among them."""
        return self._labels[bisect_right(self._times, time)]


def check_overlaps(rows: Sequence[LabelRow], faults: Faults) -> None:
    """Find background over a target. Any other rows may overlap."""
    timeline = Timeline(rows)
    # Of the rows that have begun, the background and the target that last longest.
    longest: dict[bool, LabelRow] = {}
    for row in sorted(rows, key=lambda row: (row.start, bool(row.box))):
        # Rounding can carry the box of a pass's last sample into the background that follows.
        if row.label == IGNORE or (row.box and row.label in timeline.at(row.start - ROUNDING)):
            continue
        is_background = row.label == BACKGROUND
        if (other := longest.get(not is_background)) and row.start < other.end:
            earlier, later = sorted((other, row), key=lambda each: each.origin.line)
            faults.add(
                later.origin,
                f"{later.label} overlaps {earlier.origin} ({earlier.label}) in {row.recording}, "
                "but background means that no target is in view",
            )
        if is_background not in longest or row.end > longest[is_background].end:
            longest[is_background] = row
