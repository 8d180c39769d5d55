"""What a model makes of one recording, as the timeline and the picture show it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.detection.detector import Detector, Sample
from k2dnmf_ros.evaluation.cautions import Cautions
from k2dnmf_ros.labelling.spans import Span, edge_at
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.reading import read_through
from k2dnmf_ros.recordings.recording import Frame
from k2dnmf_ros.settings import DetectorSettings


@dataclass(frozen=True)
class Score:
    """One sample. Each tuple has an item for each of the model's targets."""

    time: float
    degrees: tuple[float, ...]
    flags: tuple[bool, ...] = ()
    places: tuple[tuple[float, ...] | None, ...] = ()
    """A box, or else a point: where the target is if it is there at all."""


@dataclass
class Scores:
    """One recording's samples, in order of time."""

    held_out: list[Score] = field(default_factory=list)
    """The labelled samples, each scored without its own fold."""
    live: list[Score] = field(default_factory=list)
    """Every sample as the vehicle would score it. It grows while the recording is read."""
    sightings: list[tuple[int, Span, float]] = field(default_factory=list)
    """Each time that a flag stood: the target's index, its span and its peak degree."""


def score_at(scores: list[Score], time: float) -> Score | None:
    """Find one sample's score."""
    index = bisect_left(scores, time, key=lambda score: score.time)
    return next((score for score in scores[index : index + 1] if score.time == time), None)


def score_recording(
    model: Model, path: Path, topic: str, rate: float, progress: Progress, notes: list[str]
) -> Iterator[Score]:
    """Run the node's own detector over a recording."""
    detector = Detector(model, DetectorSettings(rate=rate))
    cautions = Cautions(detector)
    with open_recording(path, topic) as recording:

        def use(frame: Frame) -> Sample | None:
            if recording.every_frame_is_a_sample:
                return detector.score(frame.decode)
            return detector.offer(frame.decode, frame.stamp, frame.received, frame.time)

        for frame, sample in read_through(recording, use, detector.sampler, progress, notes):
            cautions.see(frame.time, sample, counts=False)
            yield Score(
                frame.time,
                tuple(each.degree for each in sample.sightings),
                tuple(each.detected for each in sample.sightings),
                tuple(each.box or each.position for each in sample.sightings),
            )
    notes += [f"{path.name}: {note}" for note in cautions.warnings()]


def sightings(scores: list[Score], end: float) -> Iterator[tuple[int, Span, float]]:
    """Yield the spans in which a flag stood, less the samples by which it rose and fell late."""
    ends = [*(edge_at(score.time) for score in scores[1:]), end]
    for target in range(len(scores[0].degrees)):
        is_high = [score.degrees[target] >= STANDARD_LIMIT for score in scores]
        counts = [high or score.flags[target] for high, score in zip(is_high, scores, strict=True)]
        for _, group in groupby(range(len(scores)), counts.__getitem__):
            run = list(group)
            if any(scores[index].flags[target] for index in run):
                high = [index for index in run if is_high[index]]
                peak = max(scores[index].degrees[target] for index in high)
                yield target, (edge_at(scores[high[0]].time), ends[high[-1]]), peak
