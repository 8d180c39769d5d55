"""Header stamps while they tell the time, another clock while they do not."""

import math
from dataclasses import dataclass

STUCK = "the header stamps are zero or stuck"
MIXED = "the header stamps jump back and forth, as when two publishers share the topic"

_SMALLEST_STEP = 2_000_000
"""Nanoseconds. Stamps that creep by less, faster than any camera runs, are not time."""
_SMALL_STEP, _CREEP, _CREEPING_STEPS = 8_000_000, 4, 6
"""Nor are steps under 8 ms, if frames take four times as long to arrive, six times in a row."""
_DISORDER = 100_000_000
"""A step back by less than this is a frame out of order, not a restart."""
_PATIENCE = 125_000_000
"""How far the other clock may run while the stamps stand still."""
_SHORTEST_LOOP, _MIXED_FOR = 1_500_000_000, 5_000_000_000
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
        self.trouble = ""
        """Why the stamps are not used, if they are not."""
        self._stamp: int | None = None
        self._clock = 0
        self._clock_when_stamp_moved = 0
        self._clock_when_stamp_fell = -math.inf
        self._has_leapt = False
        self._good_steps = self._small_steps = 0

    @property
    def uses_stamps(self) -> bool:
        """Whether the stamps time the frames."""
        return not self.trouble

    def moment(self, stamp: int, clock: int) -> Moment:
        """Time a frame from its stamp and the reading of the fallback clock at its arrival."""
        if self._stamp is None:
            self._stamp, self._clock, self._clock_when_stamp_moved = stamp, clock, clock
            return Moment(stamp)

        last_stamp, last_clock = self._stamp, self._clock
        step, clock_step = stamp - last_stamp if stamp else 0, clock - last_clock
        stamp_went_back, clock_went_back = step < -_DISORDER, clock_step < -_DISORDER
        self._stamp = stamp if step > 0 or stamp_went_back else last_stamp
        self._clock = clock if clock_went_back else max(clock, last_clock)
        moved = self._has_moved(step, clock_step) or stamp_went_back
        self._good_steps = self._good_steps + 1 if moved else 0
        if moved or clock_went_back:
            self._clock_when_stamp_moved = clock

        used_stamps = self.uses_stamps
        if self._is_mixed(step, clock_step):
            self.trouble = MIXED
        elif clock - self._clock_when_stamp_moved >= _PATIENCE:
            self.trouble = STUCK
        elif self._good_steps >= _GOOD_STEPS_TO_TRUST and (
            self.trouble != MIXED or clock - self._clock_when_stamp_fell > _MIXED_FOR
        ):
            self.trouble = ""

        if self.uses_stamps:
            return Moment(self._stamp, stamp_went_back, None if used_stamps else last_stamp)
        if used_stamps:
            return Moment(self._clock, previous=min(self._clock_when_stamp_moved, last_clock))
        return Moment(self._clock, clock_went_back)

    def _has_moved(self, step: int, clock_step: int) -> bool:
        is_small = step < min(_SMALL_STEP, clock_step / _CREEP)
        self._small_steps = self._small_steps + 1 if is_small else 0
        return step >= _SMALLEST_STEP and self._small_steps < _CREEPING_STEPS

    def _is_mixed(self, step: int, clock_step: int) -> bool:
        """Whether this step back is one too many. A looped bag falls back too, but never leaps."""
        if clock_step < -_DISORDER:
            self._clock_when_stamp_fell = -math.inf
            return False
        if step >= -_DISORDER:
            self._has_leapt |= step > clock_step + _DISORDER
            return False
        since, has_leapt = self._clock - self._clock_when_stamp_fell, self._has_leapt
        self._clock_when_stamp_fell, self._has_leapt = self._clock, False
        return since < (_MIXED_FOR if has_leapt else _SHORTEST_LOOP)
