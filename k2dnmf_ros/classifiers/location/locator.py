"""What every way of locating a target offers."""

from dataclasses import dataclass
from typing import Protocol

from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.features.extractor import Features

Point = tuple[float, float]


@dataclass(frozen=True)
class Location:
    """A target's centre, and its width and height if the model was shown boxes."""

    centre: Point
    size: tuple[float, float] | None = None

    @property
    def box(self) -> Box | None:
        """Left, top, right and bottom."""
        if not self.size:
            return None
        (x, y), (width, height) = self.centre, self.size
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2


class Locator(Protocol):
    """Locates one target, on the assumption that the frame shows it."""

    def locate(self, features: Features, near: Point | None) -> Location:
        """Find the target. Of two candidates that are nearly as good, prefer the one `near`."""
