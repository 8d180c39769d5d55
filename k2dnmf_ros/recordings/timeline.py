"""Bag times to seconds from the start, running on smoothly wherever the clock was set."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.recordings.recording import clock_text

LONGEST_PAUSE = 3600
"""Seconds. A clock that is set forward looks just like a pause, so only its size tells."""
_DISORDER = 100_000_000
"""Nanoseconds. A smaller step back is a message out of order."""
_NEAR_ZERO = 5_000_000_000
"""In a bag that really starts at time 0, another message follows within this."""
_ABSURD = 1 << 62
"""Only damage gives a time after the year 2116, and sums of such would overflow."""
_STEPS_NAMED = 3


@dataclass(frozen=True)
class Timeline:
    """One camera's frames in time."""

    times: Array
    """Seconds from the start, for each frame in recorded order."""
    duration: float
    period: float
    """The usual seconds between frames."""
    notes: list[str]
    """What was wrong with the clock."""


def timeline(camera: Array, bag: Array) -> Timeline:
    """Place a camera's frames, given its bag times and those of all topics, in recorded order.

    With a sound clock, a time is the bag time less the bag's earliest. Steps back are sought in
    the camera alone, because a script may well write a bag one topic after another.
    """
    if not len(camera):
        return Timeline(np.zeros(0), 0.0, 0.0, [])
    camera, bag = (np.where((t > -_ABSURD) & (t < _ABSURD), t, 0) for t in (camera, bag))
    rises = np.diff(camera)
    rises = np.sort(rises[rises > 0])
    period = int(rises[(len(rises) - 1) // 2]) if len(rises) else 0
    # Frames that go back time and again were written out of order: no clock is set so often.
    is_shuffled = (np.diff(camera) < -_DISORDER).sum() > max(3, len(camera) / 20)
    is_stray = np.zeros(len(camera), bool) if is_shuffled else _strays(camera)
    unset = bag == 0
    if (
        unset.any()
        and camera.any()
        and bag[~unset].min(initial=camera.max()) > max(_NEAR_ZERO, 10 * period)
    ):
        is_stray |= camera == 0
    else:
        unset[:] = False
    if is_stray.all():
        is_stray[:] = False
    bag = bag[~unset & ~np.isin(bag, np.setdiff1d(camera[is_stray], camera[~is_stray]))]
    strays = max(int(is_stray.sum()), int(unset.sum()))

    kept = np.flatnonzero(~is_stray)
    sound = camera[kept]
    bag = bag if len(bag) else sound
    closed, others = _without_silences(sound, bag, period)
    true_steps, steps = np.diff(sound), np.diff(closed)
    went_back = (true_steps < -_DISORDER) & ~is_shuffled
    was_set = went_back | (steps != true_steps) & ~is_shuffled
    steps[was_set] = np.where(went_back, period, np.maximum(steps, period))[was_set]

    if went_back.any():
        first, last = 0, -1
        lead, tail = closed[0] - others[0], others[-1] - closed[-1]
    else:
        first, last = int(bag.argmin()), int(bag.argmax())
        lead, tail = closed[0] - min(others[first], closed.min()), others[last] - closed[-1]
    times = _fill_in(max(lead, 0) + np.append(0, np.cumsum(steps)), kept, len(camera), period)
    end = max(times[kept[-1]] + tail, times.max())

    jumps = [
        (times[kept[0]], sound[0] - bag[first] - (closed[0] - others[first])),
        *zip(times[kept[1:][was_set]], (true_steps - steps)[was_set], strict=True),
        (times[kept[-1]], bag[last] - sound[-1] - (others[last] - closed[-1])),
    ]
    notes = step_notes([(time / 1e9, size / 1e9) for time, size in jumps if size])
    if strays:
        notes.append(f"{strays} messages with a bag time of 0 or out of line were timed by order")
    return Timeline(times / 1e9, float(end / 1e9), period / 1e9, notes)


def step_notes(steps: list[tuple[float, float]]) -> list[str]:
    """Name the steps of a clock, each given as when it came and its size, in seconds."""
    named = [
        f"{'forward' if size > 0 else 'back'} {span_text(abs(size))} at {clock_text(time)}"
        for time, size in steps[:_STEPS_NAMED]
    ]
    more = f" and {len(steps) - len(named)} more times" if len(steps) > len(named) else ""
    text = f"the clock stepped {', '.join(named)}{more}, so time runs on in recorded order"
    return [text] if steps else []


def span_text(seconds: float) -> str:
    """Write a length of time in seconds or, if it is long, in days."""
    return f"{seconds:.1f} s" if seconds < 86400 else f"{seconds / 86400:.0f} days"


def _strays(times: Array) -> Array:
    """Mark each lone time that is far outside two neighbours which agree with each other."""
    before, time, after = times[:-2], times[1:-1], times[2:]
    is_stray = np.zeros(len(times), bool)
    is_stray[1:-1] = (before <= after) & ((time < before - _DISORDER) | (time > after + _DISORDER))
    return is_stray


def _without_silences(camera: Array, bag: Array, period: int) -> tuple[Array, Array]:
    """Close every gap in which no topic has a message for longer than a pause could last."""
    everything = np.sort(np.concatenate([bag, camera]), kind="stable")
    gaps = np.diff(everything)
    at = np.flatnonzero(gaps >= max(LONGEST_PAUSE * 10**9, 10 * period))
    removed = np.append(0, np.cumsum(gaps[at]))
    camera, bag = (each - removed[np.searchsorted(everything[at], each)] for each in (camera, bag))
    return camera, bag


def _fill_in(times: Array, kept: Array, count: int, period: int) -> Array:
    """Time the frames that were left out by their neighbours, and start no earlier than 0."""
    before = float(times[0]) - float(kept[0] + 1) * period
    filled: Array = np.interp(
        np.arange(count),
        np.concatenate([[-1], kept, [count]]),
        np.concatenate([[before], times, [float(times[-1]) + float(count - kept[-1]) * period]]),
    )
    return filled - float(min(filled.min(), 0))
