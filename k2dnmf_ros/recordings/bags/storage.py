"""What every kind of storage file offers."""

import shlex
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

Read = Callable[[int | None], bytes]
"""Reads at least that many leading bytes of a message, or all of it for None."""


class Storage(ABC):
    """One file of a bag. Opening it reads what it holds, as far as that can be reached."""

    is_ros1 = False
    recovery_command: str
    """With {} for the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.types: dict[str, str] = {}
        self.counts: Counter[str] = Counter()
        self.span: tuple[int, int] | None = None
        """Bag time of the first and last message on any topic."""
        self.is_damaged = False

    @abstractmethod
    def messages(self, topic: str) -> Iterator[tuple[int, Read]]:
        """Yield the bag time and the bytes of each readable message on a topic."""

    @classmethod
    def recovery(cls, path: Path) -> str:
        """Return the command that may get more out of a damaged file."""
        return cls.recovery_command.format(shlex.quote(str(path)))

    def _count(self, topic: str, time: int) -> None:
        self.counts[topic] += 1
        first, last = self.span or (time, time)
        self.span = min(first, time), max(last, time)


def in_memory(data: bytes) -> Read:
    """Offer a message that has been read already."""
    return lambda _: data
