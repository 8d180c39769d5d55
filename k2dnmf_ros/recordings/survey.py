"""What `k2dnmf inspect` finds out about one camera of a recording."""

from array import array
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Picture
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.reading import is_sample, read_through
from k2dnmf_ros.recordings.recording import Frame, Recording, clock_text
from k2dnmf_ros.recordings.timeline import span_text

THUMBNAIL_SIZE = (192, 144)
_CHECK_RATE = 1.0
"""Frames decoded each second, to learn the encoding and the size and to notice damage."""
_GAP_PERIODS = 3
_SHORTEST_GAP = 0.25
_GAPS_LISTED = 5


@dataclass
class Survey:
    """One camera, in words and thumbnails."""

    path: Path
    name: str
    lines: list[str] = field(default_factory=list)
    thumbnails: list[tuple[float, Array]] = field(default_factory=list)
    problem: str = ""
    """Why no frame can be used, if none can."""


def survey(recording: Recording, spacing: float | None, most: int, progress: Progress) -> Survey:
    """Read a recording through. Thumbnails are `spacing` seconds apart, or more to fit `most`."""
    result = Survey(recording.path, recording.name)
    times, stamps, offsets = array("d"), array("q"), array("d")
    sampler, kinds, notes = Sampler(_CHECK_RATE), dict[str, None](), list[str]()
    next_thumbnail = 0.0 if spacing else np.inf

    def look(frame: Frame) -> Picture | None:
        times.append(frame.time)
        stamps.append(frame.stamp)
        offsets.append((frame.stamp - frame.received) / 1e9)
        if is_sample(recording, sampler, frame) or frame.time >= next_thumbnail:
            return frame.decode(THUMBNAIL_SIZE)
        return None

    try:
        for frame, picture in read_through(recording, look, sampler, progress, notes):
            kinds[f"{picture.encoding} {picture.size[0]}x{picture.size[1]}"] = None
            if spacing and frame.time >= next_thumbnail:
                result.thumbnails.append((frame.time, _thumbnail(picture)))
                while len(result.thumbnails) > most:
                    spacing *= 2
                    slots = {each[0] // spacing: each for each in reversed(result.thumbnails)}
                    result.thumbnails = list(reversed(slots.values()))
                next_thumbnail = (frame.time // spacing + 1) * spacing
    except RecordingError as error:
        result.problem = str(error)
        return result

    steps = np.diff(times)
    rate = f"{len(steps) / (times[-1] - times[0]):.1f} fps" if times[-1] > times[0] else "no rate"
    result.lines = [
        f"{', '.join(list(kinds)[:4])}{', ...' if len(kinds) > 4 else ''}",
        f"{len(times)} frames, {rate}, from {clock_text(times[0])} to {clock_text(times[-1])}",
        f"gaps: {_gaps(np.array(times), steps)}",
    ]
    if recording.topic:
        result.lines.append(f"stamps: {_stamp_trouble(np.array(stamps), np.array(offsets))}")
    result.lines += [f"warning: {note.removeprefix(f'{recording.name}: ')}" for note in notes]
    return result


def _thumbnail(picture: Picture) -> Array:
    scale = min(THUMBNAIL_SIZE[0] / picture.size[0], THUMBNAIL_SIZE[1] / picture.size[1])
    width, height = (max(round(side * scale), 1) for side in picture.size)
    return shrink(picture.pixels, (width, height)).copy()


def _gaps(times: Array, steps: Array) -> str:
    if not len(steps):
        return "none"
    gaps = np.flatnonzero(steps > max(_GAP_PERIODS * float(np.median(steps)), _SHORTEST_GAP))
    longest = sorted(gaps[np.argsort(steps[gaps])[-_GAPS_LISTED:]])
    listed = ", ".join(f"{steps[at]:.1f} s at {clock_text(times[at])}" for at in longest)
    more = f" and {len(gaps) - len(longest)} shorter" if len(gaps) > len(longest) else ""
    return listed + more or "none"


def _stamp_trouble(stamps: Array, offsets: Array) -> str:
    is_set = stamps != 0
    if not is_set.any():
        return "all zero"
    steps, offset = np.diff(stamps[is_set]), float(np.median(offsets[is_set]))
    counts = {
        "zero": (~is_set).sum(),
        "frozen": (steps == 0).sum(),
        "barely advancing": ((steps > 0) & (steps < 10**6)).sum(),
        "going back": (steps < 0).sum(),
    }
    trouble = [f"{count} {what}" for what, count in counts.items() if count]
    if abs(offset) > 1:
        amount = span_text(abs(offset))
        trouble.append(f"{amount} {'ahead of' if offset > 0 else 'behind'} bag time (harmless)")
    return ", ".join(trouble) or "good"
