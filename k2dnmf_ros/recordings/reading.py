"""A pass over a recording: whole, with an account of what was lost, or from a given time."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.camera.timebase import STUCK
from k2dnmf_ros.errors import FrameError, RecordingError, UnsupportedFrameError
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.recording import Frame, Recording

_T = TypeVar("_T")
_SAMPLERS_MEMORY = 32
"""Frames. What the sampler makes of a frame depends on no more than these before it."""


def read_through(
    recording: Recording,
    use: Callable[[Frame], _T | None],
    sampler: Sampler,
    progress: Progress,
    notes: list[str],
) -> Iterator[tuple[Frame, _T]]:
    """Yield what `use` makes of each frame, skipping and counting those that it finds damaged.

    Warnings go to `notes`. A recording with no usable frame at all is an error.
    """
    name, stage = recording.name, f"Reading {recording.path.name}"
    count, used, damaged, first_damage, stamps_failed = 0, 0, 0, "", False
    for count, frame in enumerate(recording.frames(), 1):
        try:
            result = use(frame)
        except FrameError as error:
            if isinstance(error, UnsupportedFrameError) and not used and damaged >= 10:
                raise RecordingError(f"{name}: {error}") from error
            damaged, first_damage = damaged + 1, first_damage or str(error)
            sampler.reopen()
            continue
        stamps_failed |= sampler.timebase.trouble == STUCK
        if result is not None:
            used += 1
            progress(stage, min(count / max(recording.frame_count, 1), 1))
            yield frame, result
    progress(stage, 1)

    if not count or (damaged and not used):
        reasons = filter(None, [first_damage, *recording.losses])
        raise RecordingError(f"{name} has no usable frame: {'; '.join(reasons) or 'it is empty'}")
    if recording.losses:
        notes.append(f"{name}: {'; '.join(recording.losses)}")
    if damaged:
        notes.append(f"{name}: skipped {damaged} damaged frames; the first was {first_damage}")
    if stamps_failed:
        notes.append(f"{name}: the header stamps are zero or stuck, so bag time was used")


def samples_from(
    recording: Recording, start: float, rate: float, needed: Size
) -> Iterator[tuple[Frame, Picture]]:
    """Yield, from `start` on, the very samples that `evaluate` takes in a whole pass."""
    sampler = Sampler(rate)
    # The sample just before is read too: if it is damaged, a later frame stands in for it.
    lead = min(start - 1 / rate, recording.earlier(start, 2))
    for stamp, received in recording.skim(recording.earlier(lead, _SAMPLERS_MEMORY), lead):
        sampler.choose(stamp, received)
    for frame in recording.frames(lead):
        if is_sample(recording, sampler, frame):
            try:
                picture = frame.decode(needed)
            except FrameError:
                sampler.reopen()
                continue
            if frame.time >= start:
                yield frame, picture


def is_sample(recording: Recording, sampler: Sampler, frame: Frame) -> bool:
    """Whether the detector node would score this frame."""
    return (
        recording.every_frame_is_a_sample or sampler.choose(frame.stamp, frame.received).is_sample
    )
