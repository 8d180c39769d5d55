"""The reels of all the recordings, read ahead of the playhead while nobody is waiting."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.labelling.reel import NotReadError, Reel

_T = TypeVar("_T")
_AHEAD, _BEHIND = 6, 8
"""Samples. Going back needs a seek, so it is done a whole block at a time."""
_PAUSE = 0.03
"""Seconds without a request before reading ahead, so that scrubbing has the decoder to itself."""


class Viewer:
    """Lends out one reel at a time. Only the latest one keeps its pictures."""

    def __init__(self, reels: Sequence[Reel]) -> None:
        self.reels = reels
        self._lock, self._asked = threading.Lock(), threading.Event()
        self._current, self._playhead = reels[0], 0.0
        self._is_closed = self._is_going_back = False
        self._thread = threading.Thread(target=self._read_ahead, daemon=True)
        self._thread.start()

    def look(self, index: int, use: Callable[[Reel], _T]) -> _T:
        """Use a reel. Pictures that are at hand are given at once, even during a seek."""
        with suppress(NotReadError):
            return use(self.reels[index].as_read())
        with self.reel(index) as reel:
            return use(reel)

    @contextmanager
    def reel(self, index: int) -> Iterator[Reel]:
        """Borrow a reel. Reading ahead stops at its next sample."""
        self._asked.set()
        with self._lock:
            if self._is_closed:
                raise K2dnmfError("k2dnmf label has stopped")
            if self.reels[index] is not self._current:
                self._current.rest()
                self._current = self.reels[index]
            yield self._current
        self._asked.set()

    def showing(self, time: float) -> None:
        """Say where the playhead is, in the reel that was used last."""
        self._is_going_back = time < self._playhead <= time + 2 * self._current.period
        self._playhead = time
        self._asked.set()

    def close(self) -> None:
        """Stop reading, so that the recordings can be closed."""
        self._asked.set()
        with self._lock:
            self._is_closed = True
            self._current.rest()
        self._asked.set()
        self._thread.join()

    def _read_ahead(self) -> None:
        while not self._is_closed:
            self._asked.wait()
            self._asked.clear()
            if self._is_closed or self._asked.wait(_PAUSE):
                continue
            reel, time = self._current, self._playhead
            block = _BEHIND * reel.period
            ahead, behind = (time, time + _AHEAD * reel.period), ((time // block - 1) * block, time)
            spans = [behind] if self._is_going_back else [ahead, behind]
            # Whoever asks for the same picture is given the error.
            with suppress(K2dnmfError, OSError):
                for span in spans:
                    while self._read_one(reel, *span):
                        pass

    def _read_one(self, reel: Reel, start: float, end: float) -> bool:
        with self._lock:
            is_wanted = reel is self._current and not (self._asked.is_set() or self._is_closed)
            return is_wanted and reel.read_towards(start, end)
