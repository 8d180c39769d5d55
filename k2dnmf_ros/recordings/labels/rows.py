"""The one form that labels take, wherever they were read from."""

from dataclasses import dataclass
from pathlib import Path

from k2dnmf_ros.camera.picture import Box

TARGET, BACKGROUND, IGNORE = "target", "background", "ignore"
RESERVED = (BACKGROUND, IGNORE)

ROUNDING = 0.0501
"""Seconds by which a time that was rounded to tenths can miss its sample."""


@dataclass(frozen=True)
class Origin:
    """Where the user said something, for messages."""

    place: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.place} line {self.line}" if self.line else self.place


@dataclass(frozen=True)
class LabelRow:
    """A label for `start` <= time < `end`, or, with a box, for the one sample at `start`."""

    recording: Path
    start: float
    end: float
    """Equal to `start` if there is a box."""
    label: str
    origin: Origin
    box: Box | None = None
