"""The frames to train on: read in a stream, shrunk, and thinned evenly to a bounded number."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.blankness import blankness, is_grey
from k2dnmf_ros.camera.picture import Picture
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.detection.framing import Framing
from k2dnmf_ros.detection.provenance import Source
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.reading import is_sample, read_through
from k2dnmf_ros.recordings.recording import Frame, Recording

MAX_FRAMES_PER_CLASS = 1500


@dataclass(frozen=True)
class Dataset:
    """Fitted frames; within a recording and a class, in time order."""

    frames: list[Array]
    is_target: Array
    recordings: Array
    """Which recording each frame is from."""
    sources: tuple[Source, ...] = ()

    def subset(self, indices: Array) -> "Dataset":
        """Keep the frames at these indices."""
        frames = [self.frames[index] for index in indices]
        return Dataset(frames, self.is_target[indices], self.recordings[indices], self.sources)


class _Thinned:
    """Keeps every k-th of the frames offered, doubling k whenever it holds twice the limit."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._kept: list[tuple[int, Array]] = []
        self._stride = 1
        self.offered = 0

    def offer(self, recording: int, frame: Array) -> None:
        if self.offered % self._stride == 0:
            self._kept.append((recording, frame.copy()))
        self.offered += 1
        if len(self._kept) > 2 * self._limit:
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def evenly(self) -> list[tuple[int, Array]]:
        count = min(len(self._kept), self._limit)
        return [self._kept[index * len(self._kept) // count] for index in range(count)]


def read_dataset(
    footage: Sequence[Footage],
    topic: str,
    rate: float,
    framing: Framing,
    progress: Progress,
    notes: list[str],
    limit: int = MAX_FRAMES_PER_CLASS,
) -> Dataset:
    """Take the samples that the node would, from the stretches labelled target or background."""
    classes = {TARGET: _Thinned(limit), BACKGROUND: _Thinned(limit)}
    sources = []
    for index, each in enumerate(footage):
        counts: Counter[str] = Counter()
        size, grey = None, True
        with open_recording(each.path, topic) as recording:
            each.check_within(recording.duration)
            sampler = Sampler(rate)
            use = partial(_labelled_picture, each, recording, sampler, framing)
            for frame, picture in read_through(recording, use, sampler, progress, notes):
                fitted, size = framing.fit(picture.pixels), picture.size
                label = "blank" if blankness(fitted) else each.label_at(frame.time)
                counts[label] += 1
                grey = grey and is_grey(fitted)
                if label in classes:
                    classes[label].offer(
                        index, framing.recolour(fitted) if framing.grey else fitted
                    )
        if counts["blank"]:
            notes.append(
                f"{recording.name}: left out {counts['blank']} black, white or flat samples"
            )
        if size:
            sources.append(
                Source(
                    str(each.path), recording.topic, size, grey, counts[TARGET], counts[BACKGROUND]
                )
            )
        elif any(stretch.label in classes for stretch in each.stretches):
            notes.append(f"{recording.name}: no sample falls in its labelled time")

    for label, thinned in classes.items():
        if thinned.offered > limit:
            notes.append(f"using {limit} of the {thinned.offered} {label} samples, evenly spaced")
    targets, background = classes[TARGET].evenly(), classes[BACKGROUND].evenly()
    return Dataset(
        [frame for _, frame in targets + background],
        np.arange(len(targets) + len(background)) < len(targets),
        np.array([recording for recording, _ in targets + background], int),
        tuple(sources),
    )


def _labelled_picture(
    footage: Footage, recording: Recording, sampler: Sampler, framing: Framing, frame: Frame
) -> Picture | None:
    if is_sample(recording, sampler, frame) and footage.label_at(frame.time) in (
        TARGET,
        BACKGROUND,
    ):
        return frame.decode(framing.needed)
    return None
