"""Unbroken runs of samples that are worth a look: detections, misses and false alarms."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_MOST_DETECTIONS_SHOWN, _MISTAKES_SHOWN = 240, 8
"""The first is shared among the targets. They bound the report's size, and the memory."""


@dataclass
class Interval:
    """A run of one target's samples, `start` <= time < `end`."""

    recording: str
    target: str
    start: float
    end: float
    peak_time: float
    peak_degree: float
    """The highest, or in a miss the lowest."""
    thumbnail: bytes = field(default=b"", repr=False)
    """A JPEG of the peak, if this is among the few that the report shows."""


class Intervals:
    """Gathers every run of one kind from a stream, and thumbnails of the most extreme."""

    def __init__(self, target: str, most_shown: int, *, lowest_first: bool = False) -> None:
        self.all: list[Interval] = []
        self._target, self._most_shown = target, most_shown
        self._sign = -1 if lowest_first else 1
        self._open: Interval | None = None
        self._shown: list[tuple[float, int]] = []
        """A heap of ranks and negated indices, so that of equals the latest makes way."""

    @property
    def shown(self) -> list[Interval]:
        """Those that have a thumbnail, the most extreme first."""
        return [self.all[-index] for _, index in sorted(self._shown, reverse=True)]

    def extend(self, recording: str, time: float, degree: float, draw: Callable[[], bytes]) -> None:
        """Add a sample to the open run, or begin one."""
        run, rank = self._open, self._sign * degree
        if run and rank <= self._sign * run.peak_degree:
            return
        has_room = len(self._shown) < self._most_shown or rank > self._shown[0][0]
        start, thumbnail = run.start if run else time, draw() if has_room else b""
        self._open = Interval(recording, self._target, start, time, time, degree, thumbnail)

    def close(self, end: float) -> None:
        """End the open run, if there is one."""
        if run := self._open:
            run.end, self._open = end, None
            heapq.heappush(self._shown, (self._sign * run.peak_degree, -len(self.all)))
            self.all.append(run)
            if len(self._shown) > self._most_shown:
                self.all[-heapq.heappop(self._shown)[1]].thumbnail = b""


class Gallery:
    """One target's intervals, over all of the recordings."""

    def __init__(self, target: str, target_count: int) -> None:
        self.detections = Intervals(target, _MOST_DETECTIONS_SHOWN // target_count)
        """The flag stood."""
        self.misses = Intervals(target, _MISTAKES_SHOWN, lowest_first=True)
        """Target samples were below the control limit."""
        self.false_alarms = Intervals(target, _MISTAKES_SHOWN)
        """Background samples reached it."""

    def __iter__(self) -> Iterator[Intervals]:
        return iter((self.detections, self.misses, self.false_alarms))
