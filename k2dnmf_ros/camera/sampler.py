"""24 fps to 4 Hz: the first frame in each slot floor(time x rate)."""

from collections import deque
from dataclasses import dataclass

from k2dnmf_ros.camera.timebase import Timebase

_WINDOW = 24
"""Frames over which a stream is judged slow. One within 2% of `rate` passes."""
_JITTER = 0.4
"""Periods by which a slow stream's frames may bunch up."""


@dataclass(frozen=True)
class Choice:
    """What to do with a frame."""

    is_sample: bool
    went_back: bool


class Sampler:
    """Picks the same frames whenever it joins a stream, and at whatever speed it is played."""

    def __init__(self, rate: float) -> None:
        self.timebase = Timebase()
        self._rate = rate
        self._slot: int | None = None
        self._time: int | None = None
        self._gaps: deque[float] = deque(maxlen=_WINDOW)
        """Between the latest frames, in periods."""

    def set_rate(self, rate: float) -> None:
        """Change the rate from the next frame on."""
        if rate != self._rate:
            self._rate = rate
            self._gaps.clear()
            self.reopen()

    def reopen(self) -> None:
        """Make the next frame a sample, as when the last one turned out to be damaged."""
        self._slot = None

    def choose(self, stamp: int, clock: int) -> Choice:
        """Judge a frame by its header stamp and its arrival time, both in nanoseconds."""
        moment = self.timebase.moment(stamp, clock)
        if moment.went_back:
            self._time = self._slot = None
        elif moment.previous is not None:
            self._time, self._slot = moment.previous, self._slot_of(moment.previous)
        slot = self._slot_of(moment.time)
        is_sample = self._is_slow(moment.time) or slot != self._slot
        self._slot = slot
        return Choice(is_sample, moment.went_back)

    def _slot_of(self, time: int) -> int:
        # In integers: a float holds today's epoch time only to a quarter of a microsecond.
        return time * round(self._rate * 10**6) // 10**15

    def _is_slow(self, time: int) -> bool:
        """Whether the stream is no faster than `rate`; jitter can put two such frames in a slot."""
        previous, self._time = self._time, time
        if previous is None:
            return False
        gap = (time - previous) * self._rate / 1e9
        # A pause counts as one period, or it would make a fast stream look slow.
        self._gaps.append(gap if gap < 2 - _JITTER else 1)
        return gap >= 1 - _JITTER and sum(self._gaps) >= len(self._gaps) - _JITTER
