"""When the node's periodic work is due. Every time is an argument, in steady seconds."""

import math
from dataclasses import dataclass

_WATCH_PERIOD = 0.2
_REPORT_PERIOD = 1.0


@dataclass(frozen=True)
class Due:
    """What to do now, and how long to wait afterwards."""

    say_blind: bool
    look_for_camera: bool
    report: bool
    wait: float


class Schedule:
    """Stands in for ROS timers, each of which adds to the cost of every frame received."""

    def __init__(self, now: float) -> None:
        self._next_blind = self._next_look = now
        self._next_report = now + _REPORT_PERIOD
        self._said_valid = False

    def due(self, now: float, rate: float, *, can_see: bool, is_subscribed: bool) -> Due:
        """Return the work that is due, and take it as done."""
        say_blind = not can_see and (self._said_valid or now >= self._next_blind)
        if say_blind:
            self._said_valid = False
            self._next_blind = _next(self._next_blind, 1 / rate, now)
        if look := now >= self._next_look:
            is_settled = can_see and is_subscribed
            self._next_look = now + (_REPORT_PERIOD if is_settled else _WATCH_PERIOD / 2)
        if report := now >= self._next_report:
            self._next_report = _next(self._next_report, _REPORT_PERIOD, now)
        soonest = min(self._next_report, math.inf if can_see else self._next_blind)
        return Due(say_blind, look, report, min(soonest - now, _WATCH_PERIOD))

    def sampled(self, now: float, rate: float, *, is_valid: bool) -> None:
        """Note that a sample has gone out."""
        self._said_valid = is_valid
        # A blind sample says "false" itself; its successor gets some slack to do the same.
        self._next_blind = now + 1.5 / rate

    def reconfigured(self, now: float, rate: float) -> None:
        """Let new settings take effect without waiting out the old ones."""
        self._next_look = now
        self._next_blind = min(self._next_blind, now + 1 / rate)


def _next(due: float, period: float, now: float) -> float:
    """Keep a steady beat, but start a new one rather than catch up."""
    return due + period if due <= now < due + period else now + period
