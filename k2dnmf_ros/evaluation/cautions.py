"""What a recording's samples say about the camera and the water, as warnings."""

from collections import Counter

from k2dnmf_ros.camera.blankness import is_grey
from k2dnmf_ros.camera.picture import Picture
from k2dnmf_ros.camera.timebase import MIXED
from k2dnmf_ros.detection.advice import camera_mismatches, explain_blindness, explain_lag
from k2dnmf_ros.detection.detector import Detector, Sample
from k2dnmf_ros.detection.new_water import NEW_WATER, NewWater
from k2dnmf_ros.model.provenance import fingerprint
from k2dnmf_ros.recordings.labels.times import time_text


class Cautions:
    """Watches one pass of a detector over a recording."""

    def __init__(self, detector: Detector) -> None:
        self.seen_in_training = 0
        self._detector = detector
        self._trained_on = set(detector.model.provenance.fingerprints.tolist())
        self._water = NewWater()
        self._new_water_from: float | None = None
        self._blind: Counter[str] = Counter()
        self._blind_from: dict[str, float] = {}
        self._picture: Picture | None = None
        self._is_grey, self._is_mixed, self._lag, self._latest = True, False, 0.0, 0.0

    def see(self, time: float, sample: Sample, *, counts: bool) -> None:
        """Take a sample. If it `counts` in the results, it should be new to the model."""
        detector, self._latest = self._detector, time
        if counts:
            frame = detector.model.extractor.framing.recolour(sample.frame)
            self.seen_in_training += fingerprint(frame) in self._trained_on
        if sample.blindness:
            self._blind[sample.blindness] += 1
            self._blind_from.setdefault(sample.blindness, time)
        elif self._new_water_from is None and self._water.see(sample.prediction.is_novel, time):
            self._new_water_from = time
        if not sample.prediction.blank:
            self._picture = sample.picture
        self._is_grey = self._is_grey and is_grey(sample.frame)
        self._lag = max(self._lag, detector.lag.growth if detector.lag.has_grown else 0)
        self._is_mixed |= detector.sampler.timebase.trouble == MIXED

    def warnings(self) -> list[str]:
        """After the pass, say what the user should know."""
        model, picture = self._detector.model, self._picture
        found = camera_mismatches(model, picture, self._is_grey) if picture else []
        if self.seen_in_training:
            found.append(
                f"the model was trained on {self.seen_in_training} of these frames, so the metrics "
                "flatter it: evaluate on another run"
            )
        if self._new_water_from is not None or self._water.seems_new:
            found.append(f"at {time_text(self._new_water_from or self._latest)}, {NEW_WATER}")
        found += [
            f"blind for {count} samples, the first at {time_text(self._blind_from[blindness])}: "
            + explain_blindness(blindness)
            for blindness, count in self._blind.items()
        ]
        if self._is_mixed:
            found.append(f"{MIXED}, so bag time was used")
        if self._lag:
            found.append(explain_lag(self._lag))
        return found
