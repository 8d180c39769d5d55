"""A recording through the node's own detector, with bag time for a clock."""

import heapq
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.blankness import is_grey
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.camera.timebase import MIXED
from k2dnmf_ros.classifiers.novelty import mean_colour
from k2dnmf_ros.detection.advice import camera_mismatches, explain_blindness, explain_lag
from k2dnmf_ros.detection.detector import Detector, Sample
from k2dnmf_ros.detection.new_water import NEW_WATER, NewWater
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.model.provenance import fingerprint
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.recordings.reading import read_through
from k2dnmf_ros.recordings.recording import Frame, Recording, clock_text
from k2dnmf_ros.settings import DetectorSettings

MISTAKES_SHOWN = 8
_THUMBNAIL_WIDTH = 240


@dataclass(frozen=True)
class Mistake:
    """The worst sample of one unbroken run of wrong ones."""

    recording: str
    time: float
    label: str
    degree: float
    thumbnail: Array


@dataclass(frozen=True)
class Scores:
    """One recording's samples, in order. Every array has one entry a sample."""

    footage: Footage
    times: Array
    labels: Array
    degrees: Array
    detected: Array
    valid: Array
    colours: Array
    seen_in_training: int
    mistakes: list[Mistake]

    @cached_property
    def name(self) -> str:
        """The recording as the user named it."""
        return str(self.footage.path)

    @cached_property
    def is_labelled(self) -> Array:
        """Whether each sample counts in the figures."""
        return np.isin(self.labels, (TARGET, BACKGROUND))


class _Mistakes:
    """Keeps the worst few of each kind, so that memory does not grow with the recording."""

    def __init__(self, recording: str, limit: float) -> None:
        self._recording, self._limit = recording, limit
        self._kept: dict[str, list[Mistake]] = {TARGET: [], BACKGROUND: []}
        self._run: Mistake | None = None

    def offer(self, time: float, label: str, sample: Sample) -> None:
        degree = sample.degree
        is_wrong = label in self._kept and (degree >= self._limit) != (label == TARGET)
        if self._run and (not is_wrong or label != self._run.label):
            self._close_run()
        if is_wrong and (not self._run or _badness(label, degree) > badness(self._run)):
            width, height = sample.picture.size
            size = _THUMBNAIL_WIDTH, min(max(_THUMBNAIL_WIDTH * height // width, 1), 480)
            thumbnail = shrink(sample.picture.pixels, size).copy()
            self._run = Mistake(self._recording, time, label, degree, thumbnail)

    def worst(self) -> list[Mistake]:
        self._close_run()
        return self._kept[TARGET] + self._kept[BACKGROUND]

    def _close_run(self) -> None:
        if run := self._run:
            kept = [*self._kept[run.label], run]
            self._kept[run.label] = heapq.nlargest(MISTAKES_SHOWN, kept, key=badness)
        self._run = None


def _badness(label: str, degree: float) -> float:
    return -degree if label == TARGET else degree


def badness(mistake: Mistake) -> float:
    """Order mistakes of one kind: a miss is worse the lower its degree, an alarm the higher."""
    return _badness(mistake.label, mistake.degree)


def score_footage(
    model: Model,
    footage: Footage,
    topic: str,
    settings: DetectorSettings,
    progress: Progress,
    notes: list[str],
) -> Scores:
    """Score every sample, labelled or not: the flag depends on those in between."""
    detector = Detector(model, settings)
    mistakes = _Mistakes(str(footage.path), settings.control_limit)
    trained_on = set(model.provenance.fingerprints.tolist())
    rows, seen, blank, grey, lag = [], 0, 0, True, 0.0
    water, in_new_water = NewWater(), []
    blind: Counter[str] = Counter()
    is_mixed = False
    blind_from: dict[str, float] = {}
    with footage.open(topic) as recording:
        annotator = footage.annotator(recording, settings.rate)
        use = partial(_sample, detector, recording)
        for frame, sample in read_through(recording, use, detector.sampler, progress, notes):
            annotation = annotator.at(frame)
            label = TARGET if annotation.targets else annotation.label(TARGET)
            colour = mean_colour(sample.frame)
            rows.append(
                (frame.time, label, sample.degree, sample.detected, not sample.blindness, colour)
            )
            mistakes.offer(frame.time, label, sample)
            if label in (TARGET, BACKGROUND) or not footage.rows:
                seen += fingerprint(model.extractor.framing.recolour(sample.frame)) in trained_on
            if not sample.blindness and water.see(sample.prediction.is_novel, frame.time):
                in_new_water.append(frame.time)
            blank += bool(sample.prediction.blank)
            grey = grey and is_grey(sample.frame)
            lag = max(lag, detector.lag.growth if detector.lag.has_grown else 0)
            is_mixed |= detector.sampler.timebase.trouble == MIXED
            if sample.blindness:
                blind[sample.blindness] += 1
                blind_from.setdefault(sample.blindness, frame.time)

    found = camera_mismatches(model, sample.picture, grey) if blank < len(rows) else []
    if seen:
        found.append(
            f"the model was trained on {seen} of these frames, so the figures flatter it: "
            "evaluate on another run"
        )
    if in_new_water or water.seems_new:
        found.append(f"at {clock_text(min(in_new_water, default=frame.time))}, {NEW_WATER}")
    found += [
        f"blind for {count} samples, the first at {clock_text(blind_from[blindness])}: "
        + explain_blindness(blindness)
        for blindness, count in blind.items()
    ]
    if is_mixed:
        found.append(f"{MIXED}, so bag time was used")
    if lag:
        found.append(explain_lag(lag))
    notes += [f"{recording.name}: {note}" for note in found] + annotator.warnings()
    times, labels, degrees, detected, valid, colours = map(np.array, zip(*rows, strict=True))
    return Scores(
        footage,
        times,
        labels,
        degrees,
        detected,
        valid,
        colours,
        seen,
        mistakes.worst(),
    )


def _sample(detector: Detector, recording: Recording, frame: Frame) -> Sample | None:
    if recording.every_frame_is_a_sample:
        return detector.score(frame.decode)
    return detector.offer(frame.decode, frame.stamp, frame.received, frame.time)
