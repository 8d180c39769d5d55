"""What every kind of recording looks like to the rest of the package."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from k2dnmf_ros.camera.picture import Picture, Size


@dataclass(frozen=True)
class Frame:
    """A frame that has not been decoded, and perhaps not even read, yet."""

    time: float
    """Seconds from the start of the recording."""
    stamp: int
    """Header stamp, in nanoseconds."""
    received: int
    """Bag time, in nanoseconds."""
    decode: Callable[[Size], Picture]
    """Raises FrameError. Good only until the next frame is asked for."""
    file_name: str = ""
    """The image's name in its folder; empty for bags and videos."""


class Recording(ABC):
    """One camera's frames from a bag, a video or a folder."""

    every_frame_is_a_sample = False

    def __init__(self, path: Path, period: float, topic: str = "") -> None:
        self.path = path
        self.period = period
        """The usual seconds between frames."""
        self.topic = topic
        self.losses: list[str] = []
        """What could not be read, and any step of the clock. Known after a pass from the start."""

    @property
    @abstractmethod
    def duration(self) -> float:
        """Seconds."""

    @property
    @abstractmethod
    def frame_count(self) -> int:
        """Roughly how many frames there are."""

    @property
    def name(self) -> str:
        """The path and topic, for messages."""
        return f"{self.path} ({self.topic})" if self.topic else str(self.path)

    @abstractmethod
    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        """Yield in order the frames whose time is `start` or later.

        They are the frames of a pass from the beginning, with the same times and pixels, but
        what lies before `start` is not read. A new pass ends the use of any earlier one.
        """

    def skim(self, start: float, end: float) -> Iterable[tuple[int, int]]:
        """Return the stamp and bag time of each frame between two times, decoding nothing."""
        frames = takewhile(lambda frame: frame.time < end, self.frames(start))
        return [(frame.stamp, frame.received) for frame in frames]

    def earlier(self, time: float, count: int) -> float:
        """Return a time about `count` frames before this one."""
        return time - count * self.period


def natural_order(path: Path) -> list[int | str]:
    """Sort key that puts `_2` before `_10`."""
    parts = re.split(r"([0-9]+)", path.name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def clock_text(seconds: float) -> str:
    """Write a time as m:ss.s, as the labels file takes it."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
