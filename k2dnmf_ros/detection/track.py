"""Where one target is, steadied from sample to sample."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.classifiers.location.locator import Point
from k2dnmf_ros.model.prediction import Detection


@dataclass(frozen=True)
class Place:
    """A target's position, box and axis, as far as the model knows them."""

    position: Point | None = None
    box: Box | None = None
    axis: float | None = None


class Track:
    """Remembers where the target was in the last sample, if that sample showed it."""

    def __init__(self) -> None:
        self._last: Callable[[], Place] | None = None

    def see(self, detection: Detection, *, is_shown: bool) -> Callable[[], Place]:
        """Take a sample. Return a function that locates the target in it, at most once."""
        # The past counts even if nobody asked for it, or places would depend on who listens.
        last = self._last() if self._last and is_shown else Place()
        place = cache(partial(_steadied, detection, last))
        self._last = place if is_shown else None
        return place


def _steadied(detection: Detection, last: Place) -> Place:
    found = detection.near(last.position)
    return Place(found.position, found.box, found.axis)
