"""What the operator is told: one level, the messages behind it, and the figures."""

import math
from collections import deque
from dataclasses import dataclass, replace
from enum import IntEnum

from k2dnmf_ros.camera.blankness import is_grey
from k2dnmf_ros.detection.advice import camera_mismatches, explain_blindness, explain_lag
from k2dnmf_ros.detection.detector import TOO_SLOW, Detector
from k2dnmf_ros.detection.meter import Meter
from k2dnmf_ros.detection.new_water import NEW_WATER, NewWater
from k2dnmf_ros.detection.sample import Sample

_WINDOW = 5.0
"""Seconds over which rates are measured, and for which a damaged frame is mentioned."""


class Level(IntEnum):
    """The levels of diagnostic_msgs/DiagnosticStatus."""

    OK = 0
    WARN = 1
    ERROR = 2


@dataclass(frozen=True)
class Link:
    """The state of the image subscription."""

    topic: str
    publishers: int
    reliability: str
    problem: str = ""


@dataclass(frozen=True)
class Report:
    """One diagnostic status."""

    level: Level
    message: str
    values: dict[str, str]


class Health:
    """Watches a detector. Every `now` is in steady seconds."""

    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._input, self._output = Meter(), Meter()
        self.last_frame = self._last_bad_frame = self._last_sample = -math.inf
        self._streaming_since = -math.inf
        self._water, self._water_model = NewWater(), detector.model
        self._sample: Sample | None = None
        self._stamp = 0
        self._durations: deque[float] = deque(maxlen=20)
        self._fault = ""
        self.bad_frames = 0

    def saw_frame(self, now: float) -> None:
        """Count a message, sampled or not."""
        if now - self.last_frame > max(_WINDOW, self._detector.settings.frame_timeout):
            self._streaming_since, self._water = now, NewWater()
        self.last_frame = now
        self._input.tick(now)

    def saw_bad_frame(self, now: float, fault: str) -> None:
        """Count a frame that could not be used."""
        self.bad_frames += 1
        self._last_bad_frame, self._fault = now, fault

    def saw_sample(self, now: float, sample: Sample, stamp: int, duration: float) -> None:
        """Count a result, which took `duration` seconds."""
        self._last_sample, self._stamp = now, stamp
        # The camera's own pixels would keep its whole message alive.
        self._sample = replace(sample, picture=replace(sample.picture, pixels=sample.frame))
        self._output.tick(now)
        self._durations.append(duration)
        if self._water_model is not self._detector.model:
            self._water, self._water_model = NewWater(), self._detector.model
        if not sample.blindness and self._water.is_due(now):
            self._water.see(sample.prediction.is_novel, now)

    def report(self, now: float, link: Link, bearing_problem: str = "") -> Report:
        """Sum up. The detector is blind at ERROR, and may be misled at WARN."""
        detector = self._detector
        values = self._values(now, link)
        if not detector.settings.enabled:
            return Report(Level.OK, "Disabled: set the parameter enabled to true to resume", values)
        if not detector.can_see:
            return Report(Level.ERROR, f"Cannot see: {self._why_blind(now, link)}", values)
        if warnings := [*self._warnings(now, link), *filter(None, [bearing_problem])]:
            return Report(Level.WARN, "; ".join(warnings), values)
        return Report(Level.OK, "Target" if detector.detected else "No target", values)

    def _why_blind(self, now: float, link: Link) -> str:
        detector = self._detector
        loss = f"; {_LOSS_CURE}" if link.reliability == "best_effort" else ""
        if now - self.last_frame > detector.settings.frame_timeout:
            if link.problem:
                return link.problem
            if not link.publishers:
                return f"nothing publishes {link.topic}; start the camera, or remap `image`"
            return (
                f"no frames on {link.topic}, though it has a publisher; check the camera, and "
                f"raise frame_timeout if its frames are that far apart{loss}"
            )
        if self._last_bad_frame > self._last_sample:
            return f"unusable frames on {link.topic}: {self._fault}"
        if detector.blindness:
            cure = loss if detector.blindness == TOO_SLOW else ""
            return f"on {link.topic}, {explain_blindness(detector.blindness)}{cure}"
        return f"waiting for a sample from {link.topic}"

    def _warnings(self, now: float, link: Link) -> list[str]:
        detector, warnings = self._detector, []
        rate, input_rate = detector.settings.rate, self._input_rate(now)
        if now - self._streaming_since > 2 and input_rate < 0.9 * rate:
            cure = _LOSS_CURE if link.reliability == "best_effort" else _SLOW_CURE
            warnings.append(
                f"The input rate, {input_rate:.1f} Hz, cannot sustain rate {rate:g}: {cure}"
            )
        if now - self._last_bad_frame < _WINDOW:
            warnings.append(f"Skipping bad frames: {self._fault}")
        if link.publishers > 1:
            warnings.append(
                f"{link.topic} has {link.publishers} publishers: stop or remap all but one"
            )
        if trouble := detector.sampler.timebase.trouble:
            warnings.append(stamps_warning(trouble))
        if detector.lag.has_grown:
            warnings.append(f"Results are late: {explain_lag(detector.lag.growth)}")
        if self._sample:
            grey = is_grey(self._sample.frame)
            warnings += camera_mismatches(detector.model, self._sample.picture, grey)
        if self._water.is_new:
            warnings.append(f"New water: {NEW_WATER}")
        return warnings

    def _input_rate(self, now: float) -> float:
        return self._input.rate(now, max(_WINDOW, 3 / self._detector.settings.rate))

    def _values(self, now: float, link: Link) -> dict[str, str]:
        detector, sample, settings = self._detector, self._sample, self._detector.settings
        values = {
            "topic": link.topic,
            "reliability": link.reliability,
            "input_rate_hz": f"{self._input_rate(now):.2f}",
            "output_rate_hz": f"{self._output.rate(now, max(_WINDOW, 3 / settings.rate)):.2f}",
            "bad_frames": str(self.bad_frames),
            "detected": str(detector.detected).lower(),
            "valid": str(detector.can_see).lower(),
            "control_limit": f"{settings.control_limit:g}",
            "model": settings.model,
            "model_id": detector.model.identity,
            "target": settings.target,
        }
        values |= {f"detected/{name}": str(up).lower() for name, up in detector.flags.items()}
        if sample:
            values |= {
                "camera": _describe(sample),
                "processing_time_ms": f"{1e3 * sum(self._durations) / len(self._durations):.2f}",
                "last_sample_stamp": f"{self._stamp // 10**9}.{self._stamp % 10**9:09d}",
                "last_sample_age_s": f"{now - self._last_sample + detector.lag.growth:.2f}",
                "lag_s": f"{detector.lag.seconds:.2f}",
                "matching_degree": f"{sample.degree:.6f}",
                "followed": sample.followed.target,
            }
            values |= {f"matching_degree/{s.target}": f"{s.degree:.6f}" for s in sample.sightings}
        return values


def stamps_warning(trouble: str) -> str:
    """Say what the node does about useless stamps."""
    return f"The node's clock times the samples, because {trouble}"


def _describe(sample: Sample) -> str:
    picture = sample.picture
    bits = f", {picture.bits} bits" if picture.bits else ""
    return (
        "{}x{} ".format(*picture.size) + picture.encoding + bits + ", grey" * is_grey(sample.frame)
    )


_SLOW_CURE = "raise the camera's frame rate, or lower rate"
_LOSS_CURE = (
    "large best-effort frames get lost, so publish them as reliable or compressed, or give the "
    "camera's process config/fastdds_camera.xml"
)
