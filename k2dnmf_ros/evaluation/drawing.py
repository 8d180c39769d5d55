"""The report's thumbnails and the video's frames."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box, Size
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.detection.lettering import ascii_lettering, lettering
from k2dnmf_ros.detection.marks import AMBER, GREEN, WHITE, Canvas, draw_bar, name_lettering, write
from k2dnmf_ros.detection.sample import Sample, Sighting

THUMBNAIL_SIZE: Size = 256, 256
"""A thumbnail fits in this."""
VIDEO_SIZE: Size = 1280, 720
"""So does the picture in a video."""
_SMALLEST_VIDEO = 640, 480
_JPEG_QUALITY = 80
_MARGIN, _ROW, _CELL, _BAR = 8, 28, 312, 100


def fitted(pixels: Array, bounds: Size) -> Array:
    """Return a BGR copy that just fits in `bounds`. Its sides are even, as H.264 needs."""
    height, width = pixels.shape[:2]
    scale = min(bounds[0] / width, bounds[1] / height) / 2
    size = 2 * max(round(width * scale), 1), 2 * max(round(height * scale), 1)
    image = shrink(pixels, size) if size[0] < width else cv2.resize(pixels, size)
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image.copy()


def thumbnail(
    pixels: Callable[[], Array], sample: Sample, sighting: Sighting, truth: Sequence[Box]
) -> bytes:
    """Return a JPEG with the labels' boxes and the model's, green if the flag is up."""
    image = fitted(pixels(), THUMBNAIL_SIZE)
    canvas = Canvas(image, sample)
    for box in truth:
        canvas.box(box, WHITE)
    # At this size, the axis would hide a small target.
    canvas.mark(sighting, GREEN if sighting.detected else AMBER, with_axis=False)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()


class VideoLayout:
    """The picture, over a line of status and a bar for each target."""

    def __init__(self, first: Array, target_count: int, limit: float) -> None:
        """Keep the size of the `first` picture, unless it is too large to share or to read."""
        (width, height), (narrowest, lowest) = first.shape[1::-1], _SMALLEST_VIDEO
        bounds = min(max(width, narrowest), VIDEO_SIZE[0]), min(max(height, lowest), VIDEO_SIZE[1])
        height, width = fitted(first, (bounds[0] // 2 * 2, bounds[1] // 2 * 2)).shape[:2]
        self.picture_size: Size = width, height
        self._width, self._limit = max(width, 2 * _CELL + _MARGIN), limit
        self._across = (self._width - _MARGIN) // _CELL
        rows = 1 + math.ceil(target_count / self._across)
        self._height = height + rows * _ROW + _MARGIN

    def draw(self, picture: Array, sample: Sample | None, caption: str) -> Array:
        """Return a frame, given a picture that fits, and the latest sample or None if blind."""
        image, top = np.zeros((self._height, self._width, 3), np.uint8), self.picture_size[1]
        if sample:
            picture = picture.copy()
            canvas = Canvas(picture, sample)
            for sighting in (each for each in sample.sightings if each.detected):
                canvas.mark(sighting, GREEN)
            self._draw_bars(image[top + _ROW :], sample)
        x, y = (self._width - picture.shape[1]) // 2, (top - len(picture)) // 2
        image[y : y + len(picture), x : x + picture.shape[1]] = picture

        text = lettering(caption)
        if text is None:
            text = ascii_lettering(caption.encode("ascii", "replace").decode())
        write(image, text, _MARGIN, top + _MARGIN // 2, WHITE)
        if not sample or sample.blindness:
            text = ascii_lettering(" CANNOT SEE ")
            write(image, text, self._width - text.shape[1], top + _MARGIN // 2, AMBER)
        return image

    def _draw_bars(self, area: Array, sample: Sample) -> None:
        for index, sighting in enumerate(sample.sightings):
            row, column = divmod(index, self._across)
            x, y = _MARGIN + column * _CELL, row * _ROW + _MARGIN // 2
            colour = GREEN if sighting.detected else WHITE
            draw_bar(area, x, y + 5, _BAR, sighting.degree, self._limit, colour)
            degree = ascii_lettering(f" {sighting.degree:.2f} ")
            write(area, np.hstack([degree, name_lettering(sighting, sample)]), x + _BAR, y, colour)
