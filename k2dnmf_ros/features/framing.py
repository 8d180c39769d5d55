"""Any camera's picture to the one size that a model works in."""

import math
from dataclasses import dataclass

import cv2

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.features.bars import fill_bars
from k2dnmf_ros.settings import WHOLE_FRAME, Crop


@dataclass(frozen=True)
class Framing:
    """The crop, size and colour of a model's frames."""

    size: Size
    crop: Crop = WHOLE_FRAME
    grey: bool = False
    bar_level: int = 0
    """The brightest that a bar round the picture can be, or 0 to leave bars alone."""

    @property
    def needed(self) -> Size:
        """The smallest whole picture whose crop still covers `size`."""
        left, top, right, bottom = self.crop
        return math.ceil(self.size[0] / (right - left)), math.ceil(self.size[1] / (bottom - top))

    def fit(self, pixels: Array) -> Array:
        """Crop and shrink BGR or grey pixels, keeping their colour."""
        if self.crop != WHOLE_FRAME:
            (left, top, right, bottom), (height, width) = self.crop, pixels.shape[:2]
            pixels = pixels[_inside(top, bottom, height), _inside(left, right, width)]
        frame = shrink(pixels, self.size)
        return fill_bars(frame, self.bar_level) if self.bar_level else frame

    def recolour(self, frame: Array) -> Array:
        """Make a fitted frame grey (height x width) or BGR, as the model expects."""
        if self.grey == (frame.ndim == 2):
            return frame
        return cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY if self.grey else cv2.COLOR_GRAY2BGR)

    def into_crop(self, x: float, y: float) -> tuple[float, float]:
        """Turn fractions of the whole picture into fractions of the crop."""
        left, top, right, bottom = self.crop
        return (x - left) / (right - left), (y - top) / (bottom - top)

    def uncrop(self, x: float, y: float) -> tuple[float, float]:
        """Turn fractions of the crop into fractions of the whole picture."""
        left, top, right, bottom = self.crop
        return left + x * (right - left), top + y * (bottom - top)


def _inside(start: float, end: float, length: int) -> slice:
    """Round inwards, so that no sliver of what was cropped out comes back."""
    first = min(math.ceil(start * length - 1e-6), length - 1)
    return slice(first, max(math.floor(end * length + 1e-6), first + 1))
