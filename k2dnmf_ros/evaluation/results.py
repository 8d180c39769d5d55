"""All that an evaluation found, as the rows of its tables and the record of its summary."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from k2dnmf_ros.evaluation.intervals import Gallery
from k2dnmf_ros.evaluation.metrics import Metrics
from k2dnmf_ros.evaluation.scores import Score, Scores
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.recordings.labels.times import time_number
from k2dnmf_ros.settings import DetectorSettings

SCORE_COLUMNS = (
    *("recording", "time", "label", "matching_degree", "control_limit", "detected"),
    *("target", "x", "y", "width", "height", "stamp", "file", "axis", "valid"),
)
DETECTION_COLUMNS = ("recording", "target", "start", "end", "peak_degree")


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """`metrics` and `galleries` have an entry for each of the model's targets."""

    model: Model
    settings: DetectorSettings
    recordings: Sequence[Scores]
    metrics: Mapping[str, Metrics]
    galleries: Mapping[str, Gallery]
    warnings: Sequence[str]

    @property
    def samples(self) -> int:
        """How many were scored."""
        return sum(len(each.samples) for each in self.recordings)

    @property
    def blind_seconds(self) -> float:
        """How long the node's `valid` would have been false."""
        return math.fsum(end - start for each in self.recordings for start, end in each.blind)

    def score_rows(self) -> Iterator[tuple[Any, ...]]:
        """Yield SCORE_COLUMNS for each sample and target. What is unknown is None."""
        for each in self.recordings:
            for sample in each.samples:
                stamp = "{}.{:09}".format(*divmod(sample.stamp, 10**9))
                for target, score in sample.scores.items():
                    yield (
                        *(each.recording, time_number(sample.time)),
                        *(sample.annotation.label(target), float(f"{score.degree:.9g}")),
                        *(self.settings.control_limit, int(score.detected), target),
                        *_place(score),
                        *(stamp, sample.file_name),
                        None if score.axis is None else round(math.degrees(score.axis), 1),
                        int(sample.valid),
                    )

    def detection_rows(self) -> Iterator[tuple[Any, ...]]:
        """Yield DETECTION_COLUMNS for each time that a flag stood, in the order of the footage."""
        order = {each.recording: index for index, each in enumerate(self.recordings)}
        every = (each for gallery in self.galleries.values() for each in gallery.detections.all)
        for each in sorted(every, key=lambda each: (order[each.recording], each.start)):
            start, end = time_number(each.start), time_number(each.end)
            yield each.recording, each.target, start, end, float(f"{each.peak_degree:.9g}")

    def summary(self) -> dict[str, Any]:
        """Return what summary.json holds. An only target's metrics are at the top level too."""
        targets = {
            name: asdict(metrics) | {"detections": len(self.galleries[name].detections.all)}
            for name, metrics in self.metrics.items()
        }
        return {
            "model_id": self.model.identity,
            "settings": asdict(self.settings),
            "warnings": list(self.warnings),
            "samples": self.samples,
            "samples_seen_in_training": sum(each.seen_in_training for each in self.recordings),
            "blind_seconds": self.blind_seconds,
            **(targets[self.model.targets[0]] if len(targets) == 1 else {}),
            "targets": targets,
        }


def _place(score: Score) -> list[float | None]:
    box = score.box
    size = (box[2] - box[0], box[3] - box[1]) if box else (None, None)
    values = (*(score.position or (None, None)), *size)
    return [None if value is None else round(float(value), 4) for value in values]
