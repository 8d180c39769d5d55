"""A detector and its health report, with time passed in."""

from functools import partial

from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.detection.detector import Detector
from k2dnmf_ros.detection.health import Health, Link
from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.settings import DetectorSettings

LINK = Link("/bow/image", 1, "reliable")


class Bench:
    def __init__(self, model, **settings):
        """The check for a frozen picture is off, so that one message can stand for a scene."""
        self.detector = Detector(model, DetectorSettings(**{"freeze_timeout": 0} | settings))
        self.health = Health(self.detector)
        self.now, self.stamp_offset, self.decoded, self.samples = 100.0, 0, 0, []
        self.count, self.times, self.states = 0, [], []

    def feed(self, message, seconds, fps=24, lag=lambda count: 0):
        """`message` may be a function of the frame's number, as `lag` is, in seconds."""
        for _ in range(round(seconds * fps)):
            clock = round(self.now * 1e9) + 10**15 + 1000
            stamp = clock + round((self.stamp_offset - lag(self.count)) * 1e9)
            self.health.saw_frame(self.now)
            try:
                sample = self.detector.offer(partial(self._decode, message), stamp, clock, self.now)
            except FrameError as error:
                self.health.saw_bad_frame(self.now, str(error))
            else:
                if sample:
                    self.health.saw_sample(self.now, sample, stamp, 0.002)
                    self.samples.append(sample)
                    self.times.append(self.now)
            self.now, self.count = self.now + 1 / fps, self.count + 1
            self.detector.watch(self.now)
            self.states.append((self.detector.can_see, self.detector.detected))
        return self

    def report(self, link=LINK):
        self.detector.watch(self.now)
        return self.health.report(self.now, link)

    def _decode(self, message, needed):
        self.decoded += 1
        return decode(message(self.count) if callable(message) else message, needed)
