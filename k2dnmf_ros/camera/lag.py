"""How far frames trail their stamps. Clocks may differ by any constant, so only growth tells."""

import math

_TOLERATED = 1.0
"""Seconds of growth that are worth no warning."""
_FAR = 60.0
"""Frames further than this from their stamps may come from a bag, played at any speed."""
_DRIFT = 1e-3
"""Seconds a second by which two free-running clocks may part."""
_STEP = 0.5
_PACE_WINDOW, _PACE_TOLERANCE = 2.0, 0.05


class Lag:
    """Compares each frame's lag with the least so far."""

    def __init__(self) -> None:
        self.seconds = 0.0
        """The latest frame's arrival time less its stamp."""
        self._least = math.inf
        self._is_live = False
        self._clock = self._now = -math.inf
        self._mark = (-math.inf, 0.0)

    @property
    def growth(self) -> float:
        """Seconds by which a live camera's frames are later than they have been."""
        return max(self.seconds - self._least, 0) if self._is_live else 0.0

    @property
    def has_grown(self) -> bool:
        """Whether the growth is worth a warning."""
        return self.growth > _TOLERATED

    def see(self, stamp: int, clock: int, now: float) -> None:
        """Take a frame's stamp and the clock at its arrival, in nanoseconds, and steady seconds."""
        lag, elapsed = (clock - stamp) / 1e9, now - self._now
        clock_was_set = abs(clock / 1e9 - self._clock - elapsed) > _STEP
        may_be_paused_bag = abs(lag) > _FAR and elapsed > _TOLERATED
        if clock_was_set or may_be_paused_bag:
            self.restart()
        self.seconds, self._clock, self._now = lag, clock / 1e9, now
        self._least = min(self._least + _DRIFT * elapsed, lag)
        self._is_live |= abs(lag) < _FAR
        # A bag that is played slowly falls behind from the start; a camera first keeps pace.
        marked_at, marked_lag = self._mark
        if now - marked_at >= _PACE_WINDOW:
            if now - marked_at < math.inf and abs(lag - marked_lag) < _PACE_TOLERANCE:
                self._least, self._is_live = self._least if self._is_live else lag, True
            self._mark = (now, lag)

    def restart(self) -> None:
        """Forget the past, after one of the clocks has jumped."""
        self._least, self._is_live, self._mark = math.inf, False, (-math.inf, 0.0)
