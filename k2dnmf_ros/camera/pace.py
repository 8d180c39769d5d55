"""Whether frames come often enough to vouch for the time between them."""

import math

_STEADY_GAPS = 3
_RECENT_FRAMES = 8


class Pace:
    """Tells a dropout from a camera that is too slow, which would go blind after every frame."""

    def __init__(self) -> None:
        self._gap = math.inf
        self.is_too_slow = False
        self._last_frame = -math.inf
        self._since_silence = self._steady_gaps = 0

    def see(self, now: float, timeout: float, period: float) -> None:
        """Take a usable frame."""
        gap = now - self._last_frame
        self._steady_gaps = (
            self._steady_gaps + 1 if gap <= timeout + _slack(timeout, period) / 2 else 0
        )
        if gap < math.inf and self.is_silent(now, timeout, period):
            self.is_too_slow |= self._since_silence <= _RECENT_FRAMES
            self._since_silence = 0
        elif self._steady_gaps >= _STEADY_GAPS:
            self.is_too_slow = False
        self._since_silence += 1
        self._gap, self._last_frame = gap, now

    def usual_gap(self, now: float, timeout: float) -> float:
        """Return the seconds between frames, given one more at `now`. A dropout is no guide."""
        return min(self._gap, now - self._last_frame, timeout)

    def is_silent(self, now: float, timeout: float, period: float) -> bool:
        """Whether the next frame is overdue."""
        # A camera that sends a frame every `timeout` would otherwise flicker with its jitter.
        slack = _slack(timeout, period) if self._gap > timeout / 2 else 0
        return now - self._last_frame > timeout + slack


def _slack(timeout: float, period: float) -> float:
    return min(timeout / 4, period)
