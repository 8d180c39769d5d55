"""A stream of frames to samples and a flag. The node and `k2dnmf evaluate` both run this."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.detection.flag import Flag
from k2dnmf_ros.detection.model import Model, Verdict
from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.settings import DetectorSettings


@dataclass(frozen=True)
class Sample:
    """A frame that was scored."""

    picture: Picture
    frame: Array
    """The picture as the model sees it."""
    verdict: Verdict
    detected: bool


class Detector:
    """Time is always an argument: `now` is steady seconds, or bag time offline."""

    def __init__(self, model: Model, settings: DetectorSettings) -> None:
        self.model = model
        self.settings = settings
        self.sampler = Sampler(settings.rate)
        self.flag = Flag()
        self.can_see = False
        self._last_good_frame = -math.inf

    def reconfigure(self, model: Model, settings: DetectorSettings) -> None:
        """Take new settings. A flag that another model raised says nothing of this one's target."""
        if model is not self.model:
            self.flag.drop()
        if not settings.enabled:
            self._go_blind()
            self.sampler = Sampler(settings.rate)
        self.model, self.settings = model, settings
        self.sampler.set_rate(settings.rate)

    def watch(self, now: float) -> None:
        """Go blind if the camera has been silent, or sent only damage, for too long."""
        if now - self._last_good_frame > self.settings.frame_timeout:
            self._go_blind()

    def offer(
        self, decode: Callable[[Size], Picture], stamp: int, clock: int, now: float
    ) -> Sample | None:
        """Take a frame, which is decoded only if it is a sample. Raises FrameError."""
        self.watch(now)
        choice = self.sampler.choose(stamp, clock)
        if choice.went_back:
            self.flag.drop()
        sample = None
        if choice.is_sample:
            try:
                sample = self.score(decode)
            except FrameError:
                self.sampler.reopen()
                raise
        self._last_good_frame = now
        return sample

    def score(self, decode: Callable[[Size], Picture]) -> Sample:
        """Take a frame as a sample, whatever its time. Raises FrameError."""
        framing = self.model.extractor.framing
        picture = decode(framing.needed)
        frame = framing.fit(picture.pixels)
        verdict = self.model.judge(frame)
        if verdict.blank:
            self._go_blind()
        else:
            self.can_see = True
            self.flag.update(verdict.degree, self.settings)
        return Sample(picture, frame, verdict, self.flag.is_up)

    def _go_blind(self) -> None:
        self.can_see = False
        self.flag.drop()
