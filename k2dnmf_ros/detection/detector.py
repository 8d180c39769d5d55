"""A stream of frames to samples and flags. The node and `k2dnmf evaluate` both run this."""

import math
from collections.abc import Callable, Sequence

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.bit_depth import DepthMemory
from k2dnmf_ros.camera.freshness import Freshness
from k2dnmf_ros.camera.lag import Lag
from k2dnmf_ros.camera.pace import Pace
from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.detection.flag import Flag
from k2dnmf_ros.detection.sample import Sample, Sighting
from k2dnmf_ros.detection.track import Track
from k2dnmf_ros.errors import FrameError, SettingError
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.model.prediction import Detection, Prediction
from k2dnmf_ros.settings import DetectorSettings

__all__ = ["FROZEN", "TOO_SLOW", "Detector", "Sample"]

FROZEN, TOO_SLOW = "frozen", "too slow"


class Detector:
    """Time is always an argument: `now` is steady seconds, or bag time offline."""

    def __init__(self, model: Model, settings: DetectorSettings) -> None:
        self.model = model
        self.settings = settings
        self.sampler = Sampler(settings.rate)
        self._candidates = _candidates(model, settings.target)
        self._flags: list[Flag]
        self._tracks: list[Track]
        self._forget_targets()
        self.pace, self.lag = Pace(), Lag()
        self.can_see = False
        self.blindness = ""
        """What was wrong with the latest sample, or has gone wrong with it since."""
        self._freshness, self._depth = Freshness(), DepthMemory()
        self._last_sample = -math.inf

    @property
    def flags(self) -> dict[str, bool]:
        """Whether each target's flag is up."""
        return {name: f.is_up for name, f in zip(self.model.targets, self._flags, strict=True)}

    @property
    def detected(self) -> bool:
        """Whether the followed target's flag is up."""
        return any(self._flags[index].is_up for index in self._candidates)

    def reconfigure(self, model: Model, settings: DetectorSettings) -> None:
        """Take new settings, or raise SettingError and change nothing."""
        try:
            self._candidates = _candidates(model, settings.target)
        except SettingError as error:
            if settings.target != self.settings.target:
                raise
            raise SettingError(f"{error}; empty the parameter target first") from error
        if model is not self.model:
            # A flag that another model raised says nothing of this one's targets.
            self.model = model
            self._forget_targets()
            self._freshness.reframe()
        if not settings.enabled:
            self._go_blind()
            self.sampler, self.pace, self.lag = Sampler(settings.rate), Pace(), Lag()
        if settings.rate != self.settings.rate:
            # The next frame is a sample, and the old period must not count against the new rate.
            self._last_sample = math.inf
        self.settings = settings
        self.sampler.set_rate(settings.rate)

    def watch(self, now: float) -> None:
        """Go blind if the camera has been silent or frozen, or sent only damage, for too long."""
        settings, period = self.settings, 1 / self.settings.rate
        if self.is_silent(now):
            # The camera may come back in another mode.
            self._depth = DepthMemory()
            self._go_blind()
        elif now - self._last_sample > settings.frame_timeout + period:
            self._go_blind()
        elif self.can_see and self._freshness.is_frozen(now, settings.freeze_timeout):
            self.blindness = FROZEN
            self._go_blind()

    def is_silent(self, now: float) -> bool:
        """Whether a usable frame is overdue."""
        return self.pace.is_silent(now, self.settings.frame_timeout, 1 / self.settings.rate)

    def offer(
        self, decode: Callable[[Size], Picture], stamp: int, clock: int, now: float
    ) -> Sample | None:
        """Take a frame, which is decoded only if it is a sample. Raises FrameError."""
        self.watch(now)
        settings, choice = self.settings, self.sampler.choose(stamp, clock)
        if choice.went_back:
            self._forget_targets()
        if choice.went_back or not self.sampler.timebase.uses_stamps:
            self.lag.restart()
        if stamp:
            self.lag.see(stamp, clock, now)
        if not (choice.is_sample or self._needs_sample(now)):
            self.pace.see(now, settings.frame_timeout, 1 / settings.rate)
            return None
        try:
            picture, frame, prediction = self._predict(decode)
        except Exception:
            self.sampler.reopen()
            raise
        self.pace.see(now, settings.frame_timeout, 1 / settings.rate)
        self._last_sample = now
        if not prediction.blank:
            self._freshness.see(frame, now)
        return self._conclude(
            picture, frame, prediction, prediction.blank or self._stream_fault(now)
        )

    def score(self, decode: Callable[[Size], Picture]) -> Sample:
        """Take a still picture, which has no time, as a sample. Raises FrameError."""
        # The picture before it may be from anywhere, so it says nothing of where a target is.
        self.forget_places()
        picture, frame, prediction = self._predict(decode)
        return self._conclude(picture, frame, prediction, prediction.blank)

    def forget_places(self) -> None:
        """Start the tracks afresh, which also spares locating the targets in the last sample."""
        self._tracks = [Track(self.model.extractor.framing) for _ in self.model.targets]

    def _needs_sample(self, now: float) -> bool:
        """Whether the last sample would expire before the next frame, as when stamps crawl."""
        timeout = self.settings.frame_timeout
        next_frame = now + max(1.5 * self.pace.usual_gap(now, timeout), timeout / 10)
        return next_frame - self._last_sample > timeout + 1 / self.settings.rate

    def _predict(self, decode: Callable[[Size], Picture]) -> tuple[Picture, Array, Prediction]:
        framing = self.model.extractor.framing
        picture = self._depth.settle(decode(framing.needed))
        frame = framing.fit(picture.pixels)
        prediction = self.model.predict(frame, picture.size)
        if not all(math.isfinite(each.matching_degree) for each in prediction.detections):
            raise FrameError("the model gives no degree for this frame: train it again")
        return picture, frame, prediction

    def _stream_fault(self, now: float) -> str:
        if self._freshness.is_frozen(now, self.settings.freeze_timeout):
            return FROZEN
        return TOO_SLOW if self.pace.is_too_slow else ""

    def _conclude(
        self, picture: Picture, frame: Array, prediction: Prediction, blindness: str
    ) -> Sample:
        self.blindness, self.can_see = blindness, not blindness
        if blindness:
            self._forget_targets()
        targets = zip(prediction.detections, self._flags, self._tracks, strict=True)
        sightings = tuple(self._sight(frame, *each) for each in targets)
        followed = max(
            (sightings[index] for index in self._candidates),
            key=lambda sighting: (sighting.detected, sighting.degree),
        )
        return Sample(picture, frame, prediction, sightings, followed, blindness)

    def _sight(self, frame: Array, detection: Detection, flag: Flag, track: Track) -> Sighting:
        degree = 0.0 if self.blindness == FROZEN else detection.matching_degree
        if self.can_see:
            flag.update(degree, self.settings)
        is_shown = self.can_see and degree >= self.settings.control_limit
        place = track.see(detection, frame, is_shown=is_shown, is_flagged=flag.is_up)
        return Sighting(detection.target, degree, flag.is_up, flag.is_up and is_shown, place)

    def _go_blind(self) -> None:
        self.can_see = False
        self._forget_targets()

    def _forget_targets(self) -> None:
        self._flags = [Flag() for _ in self.model.targets]
        self.forget_places()


def _candidates(model: Model, target: str) -> Sequence[int]:
    """Return the indices of the targets that may be followed, or raise SettingError."""
    return [model.index_of(target)] if target.strip() else range(len(model.targets))
