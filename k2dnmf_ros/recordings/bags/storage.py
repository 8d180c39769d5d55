"""What every kind of storage file offers."""

import shlex
from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.recordings.bags.messages import Read, Topic


class Storage(ABC):
    """One file of a bag. Opening it finds its frames, as far as they can be reached."""

    recovery_command: str
    """With {} for the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.topics: dict[str, Topic] = {}
        self.frames: dict[str, Array] = {}
        """By camera topic, in recorded order, a row of integers: bag time, block, offset."""
        self.times: Array = np.zeros(0, np.int64)
        """Bag times on all topics, in recorded order. Where they are dense, only some."""
        self.is_damaged = False

    @abstractmethod
    def fetch(self, time: int, block: int, offset: int) -> Read | None:
        """Return the message that a row of `frames` points to, or None if it is lost."""

    @abstractmethod
    def close(self) -> None:
        """Close the file."""

    @classmethod
    def recovery(cls, path: Path) -> str:
        """Return the command that may get more out of a damaged file."""
        return cls.recovery_command.format(shlex.quote(str(path)))


def in_memory(data: bytes) -> Read:
    """Offer a message that has been read already."""
    return lambda _: data


def in_recorded_order(rows: Array) -> Array:
    """Sort rows of bag time, block and offset by their place in the file."""
    ordered: Array = rows[np.lexsort((rows[:, 2], rows[:, 1]))]
    return ordered
