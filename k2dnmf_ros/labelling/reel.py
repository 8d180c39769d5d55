"""One recording's samples as JPEG pictures, from any time and in either direction."""

import copy
import math
from bisect import bisect_left, insort
from collections.abc import Iterator
from dataclasses import dataclass

import cv2

from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.recordings.reading import samples_from
from k2dnmf_ros.recordings.recording import Frame, Recording

LARGEST = 1280, 720
_MOST_BYTES = 48_000_000
_LONGEST_WALK = 1.5
"""Seconds. Up to here, reading on costs less than seeking."""
LOOK_BACK = 0.4
"""Seconds before a sample in which an earlier one could take its boxes."""


@dataclass
class Still:
    """A sample, ready to show."""

    time: float
    stamp: int
    jpeg: bytes
    since: float
    """There is no other sample from this time up to its own."""


class NotReadError(Exception):
    """The picture is not at hand."""


def just_after(time: float) -> float:
    """Return the first time that is later."""
    return math.nextafter(time, math.inf)


class Reel:
    """Keeps one pass open, and the pictures nearest to it. For one thread at a time."""

    def __init__(self, recording: Recording, rate: float) -> None:
        self.recording, self._rate = recording, rate
        self.period = recording.period if recording.every_frame_is_a_sample else 1 / rate
        self._stills: list[Still] = []
        self._bytes = 0
        self._pass: Iterator[tuple[Frame, Picture]] | None = None
        self._reached, self._may_read = 0.0, True
        self._end = math.inf
        """There is no sample from this time on."""

    def first_from(self, time: float) -> Still | None:
        """Return the first sample at this time or later."""
        time = max(time, 0)
        while time < self._end and not self._known(time):
            if not (self._pass and self._reached <= time <= self._reached + _LONGEST_WALK):
                self._seek(time - LOOK_BACK)
            self._advance()
        return self._known(time)

    def last_before(self, time: float) -> Still | None:
        """Return the last sample before this time, however long the camera was silent."""
        reach = self.period + self.recording.period
        while not (stills := self.between(time - reach, time)) and reach < time:
            reach *= 4
        return stills[-1] if stills else None

    def between(self, start: float, end: float) -> list[Still]:
        """Return the samples from `start` to before `end`."""
        stills = []
        while start < end and (still := self.first_from(start)) and still.time < end:
            stills.append(still)
            start = just_after(still.time)
        return stills

    def read_towards(self, start: float, end: float) -> bool:
        """Read one more sample of a span that will soon be wanted. Return whether it lacked any."""
        start = max(start, 0)
        while start < end and (still := self._known(start)):
            start = just_after(still.time)
        if start >= min(end, self._end):
            return False
        if not (self._pass and self._reached <= start <= self._reached + _LONGEST_WALK):
            self._seek(start)
        self._advance()
        return True

    def as_read(self) -> "Reel":
        """Return a copy, for any thread, that raises NotReadError where it would have to read."""
        twin = copy.copy(self)
        twin._stills, twin._pass, twin._may_read = self._stills[:], None, False
        return twin

    def rest(self) -> None:
        """Give up the pass and the pictures."""
        self._stills, self._bytes, self._pass = [], 0, None

    def _known(self, time: float) -> Still | None:
        index = bisect_left(self._stills, time, key=lambda still: still.time)
        found = self._stills[index : index + 1]
        return found[0] if found and found[0].since <= time else None

    def _seek(self, time: float) -> None:
        if not self._may_read:
            raise NotReadError
        self._reached = max(time, 0)
        self._pass = samples_from(self.recording, self._reached, self._rate, LARGEST)

    def _advance(self) -> None:
        # A pass that fails is spent, and must not be taken for the end of the recording.
        samples, self._pass = self._pass, None
        assert samples
        if not (sample := next(samples, None)):
            self._end = self._reached
            return
        frame, picture = sample
        self._pass = samples
        if frame.time < self._reached:
            return
        if (still := self._known(frame.time)) and still.time == frame.time:
            still.since = min(still.since, self._reached)
        else:
            self._keep(Still(frame.time, frame.stamp, jpeg(picture, LARGEST), self._reached))
        self._reached = just_after(frame.time)

    def _keep(self, still: Still) -> None:
        insort(self._stills, still, key=lambda each: each.time)
        self._bytes += len(still.jpeg)
        while self._bytes > _MOST_BYTES:
            first, last = (abs(self._stills[end].time - still.time) for end in (0, -1))
            self._bytes -= len(self._stills.pop(0 if first > last else -1).jpeg)


def jpeg(picture: Picture, largest: Size) -> bytes:
    """Encode a picture, shrunk to fit."""
    height, width = picture.pixels.shape[:2]
    scale = min(largest[0] / width, largest[1] / height, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    pixels = shrink(picture.pixels, size)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
