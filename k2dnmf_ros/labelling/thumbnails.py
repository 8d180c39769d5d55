"""Small pictures for the timeline's film strip."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.labelling.reel import jpeg
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.recording import Recording

_SIZE = 192, 108
_TRIES = 8


class Thumbnails:
    """Opens the recording a second time, so that the large picture never waits for these."""

    def __init__(self, paths: Sequence[Path], topic: str) -> None:
        self._paths, self._topic = paths, topic
        self._lock, self._stack = threading.Lock(), ExitStack()
        self._open: dict[int, Recording] = {}

    def at(self, index: int, time: float) -> bytes:
        """Return the JPEG of a frame at this time; empty if none there can be decoded."""
        with self._lock:
            if index not in self._open:
                self._close()
                opened = open_recording(self._paths[index], self._topic)
                self._open[index] = self._stack.enter_context(opened)
            for frame in islice(self._open[index].frames(time), _TRIES):
                with suppress(FrameError):
                    return jpeg(frame.decode(_SIZE), _SIZE)
        return b""

    def close(self) -> None:
        """Close the recording."""
        with self._lock:
            self._close()

    def _close(self) -> None:
        self._open.clear()
        self._stack.close()
