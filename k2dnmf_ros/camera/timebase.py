"""Header stamps while they advance, another clock while they do not."""

from dataclasses import dataclass

_SMALLEST_STEP = 2_000_000
"""Nanoseconds. Stamps that creep by less, faster than any camera runs, are not time."""
_DISORDER = 100_000_000
"""A step back by less than this is a frame out of order, not a restart."""
_PATIENCE = 125_000_000
"""How far the other clock may run while the stamps stand still."""
_GOOD_STEPS_TO_TRUST = 24


@dataclass(frozen=True)
class Moment:
    """When a frame was taken, in nanoseconds."""

    time: int
    went_back: bool = False
    previous: int | None = None
    """Just after a change of clock: when the stream last moved, on the new clock."""


class Timebase:
    """Gives each frame a time that never falls unless the stream has restarted."""

    def __init__(self) -> None:
        self.uses_stamps = True
        self._stamp: int | None = None
        self._clock = 0
        self._clock_when_stamp_moved = 0
        self._good_steps = 0

    def moment(self, stamp: int, clock: int) -> Moment:
        """Time a frame from its stamp and the reading of the fallback clock at its arrival."""
        if self._stamp is None:
            self._stamp, self._clock, self._clock_when_stamp_moved = stamp, clock, clock
            return Moment(stamp)

        last_stamp, last_clock = self._stamp, self._clock
        step = stamp - last_stamp if stamp else 0
        stamp_went_back = step < -_DISORDER
        clock_went_back = clock - last_clock < -_DISORDER
        self._stamp = stamp if step > 0 or stamp_went_back else last_stamp
        self._clock = clock if clock_went_back else max(clock, last_clock)
        moved = step >= _SMALLEST_STEP or stamp_went_back
        self._good_steps = self._good_steps + 1 if moved else 0
        if moved or clock_went_back:
            self._clock_when_stamp_moved = clock

        if self.uses_stamps and clock - self._clock_when_stamp_moved >= _PATIENCE:
            self.uses_stamps = False
            return Moment(self._clock, previous=self._clock_when_stamp_moved)
        if not self.uses_stamps and self._good_steps >= _GOOD_STEPS_TO_TRUST:
            self.uses_stamps = True
            return Moment(self._stamp, previous=last_stamp)
        if self.uses_stamps:
            return Moment(self._stamp, stamp_went_back)
        return Moment(self._clock, clock_went_back)
