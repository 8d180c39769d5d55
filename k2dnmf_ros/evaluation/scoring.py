"""A recording through the node's own detector, with bag time for a clock."""

import math
from collections.abc import Mapping
from functools import cache, partial

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.bit_depth import DepthMemory
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.classifiers.novelty import mean_colour
from k2dnmf_ros.detection.detector import Detector, Sample
from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.evaluation.cautions import Cautions
from k2dnmf_ros.evaluation.drawing import THUMBNAIL_SIZE, VIDEO_SIZE, thumbnail
from k2dnmf_ros.evaluation.intervals import Gallery
from k2dnmf_ros.evaluation.scores import Score, ScoredSample, Scores
from k2dnmf_ros.evaluation.video import VideoWriter
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.recordings.labels.annotation import Annotation
from k2dnmf_ros.recordings.reading import read_through
from k2dnmf_ros.recordings.recording import Frame, Recording


class Scoring:
    """One pass. Every sample is scored, labelled or not: the flags depend on those in between."""

    def __init__(
        self,
        detector: Detector,
        footage: Footage,
        recording: Recording,
        galleries: Mapping[str, Gallery],
        video: VideoWriter | None,
    ) -> None:
        self._detector, self._footage, self._recording = detector, footage, recording
        self._galleries, self._video = galleries, video
        self._name = str(footage.path)
        self._depth = DepthMemory()
        self._blind: list[tuple[float, float]] = []
        self._blind_since: float | None = None
        self._last_frame = -math.inf
        self._last_sample: Sample | None = None

    def run(self, progress: Progress, notes: list[str]) -> Scores:
        """Read the recording through. Warnings go to `notes`."""
        detector, recording = self._detector, self._recording
        annotator = self._footage.annotator(recording, detector.settings.rate)
        cautions, samples = Cautions(detector), []
        if self._video:
            self._video.begin(self._footage.path.name, recording.period)
        for frame, sample in read_through(recording, self._use, detector.sampler, progress, notes):
            # Asked only of frames that decoded, so a damaged one's boxes go to its stand-in.
            annotation = annotator.at(frame)
            samples.append(_without_pixels(frame, sample, annotation))
            self._collect(frame, sample, annotation)
            cautions.see(
                frame.time, sample, counts=annotation.is_labelled or not self._footage.rows
            )
        end = max(recording.duration, self._last_frame + recording.period)
        self._watch(end)
        self._close_intervals(end)
        self._can_see(end)
        notes += [f"{recording.name}: {note}" for note in cautions.warnings()]
        notes += annotator.warnings()
        return Scores(self._name, samples, self._blind, cautions.seen_in_training)

    def _use(self, frame: Frame) -> Sample | None:
        detector = self._detector
        self._watch(frame.time)
        if self._recording.every_frame_is_a_sample:
            sample: Sample | None = detector.score(frame.decode)
        else:
            sample = detector.offer(frame.decode, frame.stamp, frame.received, frame.time)
        self._last_frame = frame.time
        if sample:
            self._last_sample = sample
            if not sample.blindness:
                self._can_see(frame.time)
            elif self._blind_since is None:
                self._blind_since = frame.time
        if self._video:
            self._video.add(frame.time, partial(self._pixels, frame, VIDEO_SIZE), self._last_sample)
        return sample

    def _watch(self, now: float) -> None:
        """Do what the node's timer does between frames: notice that the camera has failed."""
        detector = self._detector
        if detector.can_see and not self._recording.every_frame_is_a_sample:
            detector.watch(now)
            if not detector.can_see:
                self._blind_since = min(now, self._last_frame + detector.settings.frame_timeout)
                self._close_intervals(self._blind_since)
                self._last_sample = None
                if self._video and self._blind_since < now:
                    self._video.go_blind(self._blind_since)

    def _can_see(self, now: float) -> None:
        if self._blind_since is not None and self._blind_since < now:
            self._blind.append((self._blind_since, now))
        self._blind_since = None

    def _collect(self, frame: Frame, sample: Sample, annotation: Annotation) -> None:
        @cache
        def pixels() -> Array:
            try:
                return self._pixels(frame, THUMBNAIL_SIZE)
            except FrameError:  # Damage may show only at the larger size.
                return sample.picture.pixels

        for sighting in sample.sightings:
            name, gallery = sighting.target, self._galleries[sighting.target]
            is_over = sighting.degree >= self._detector.settings.control_limit
            shows = name in annotation.targets
            truth = annotation.boxes.get(name, ())
            draw = cache(partial(thumbnail, pixels, sample, sighting, truth))
            for intervals, belongs in (
                (gallery.detections, sighting.detected),
                (gallery.misses, shows and not is_over),
                (gallery.false_alarms, annotation.is_labelled and is_over and not shows),
            ):
                if belongs:
                    intervals.extend(self._name, frame.time, sighting.degree, draw)
                else:
                    intervals.close(frame.time)

    def _close_intervals(self, end: float) -> None:
        for gallery in self._galleries.values():
            for intervals in gallery:
                intervals.close(end)

    def _pixels(self, frame: Frame, needed: Size) -> Array:
        """Decode a frame again, for people, who need more pixels than the model does."""
        return self._depth.settle(frame.decode(needed)).pixels


def _without_pixels(frame: Frame, sample: Sample, annotation: Annotation) -> ScoredSample:
    scores = {
        each.target: Score(each.degree, each.detected, each.position, each.box, each.axis)
        for each in sample.sightings
    }
    colour, valid = mean_colour(sample.frame), not sample.blindness
    return ScoredSample(frame.time, frame.stamp, frame.file_name, valid, annotation, colour, scores)
