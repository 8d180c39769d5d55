"""How often something happens."""

from collections import deque


class Meter:
    """Events per second over the recent past."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=2000)

    def tick(self, now: float) -> None:
        """Count an event."""
        self._times.append(now)

    def rate(self, now: float, window: float) -> float:
        """Return the rate over the last `window` seconds."""
        times = self._times
        while times and times[0] < now - window:
            times.popleft()
        if len(times) < 2:
            return len(times) / window
        # The wait since the last event counts once it is longer than the usual gap.
        span = max(times[-1] - times[0], (now - times[0]) * (len(times) - 1) / len(times))
        return (len(times) - 1) / max(span, 1e-3)
