"""A folder of images, in name order."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from k2dnmf_ros.camera.compressed import decode_file
from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.recordings.recording import Frame, Recording, natural_order

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".ppm", ".pgm", ".webp"}
_UNREAD_SUFFIXES = {
    *(".gif", ".heic", ".heif", ".avif", ".jxl", ".jfif", ".jp2", ".dng", ".gpr", ".exr", ".pnm"),
    *(".mp4", ".mov", ".mkv", ".webm", ".avi", ".h264", ".h265", ".ts"),
}
"""Footage that a user may expect to be read. Notes and label files are left out in silence."""
_NAMED = 5
_SPACING = 250_000_000
"""Images carry no time, so they are laid out like samples at the default rate."""


def images_in(folder: Path) -> list[Path]:
    """List a folder's images, without the hidden companions that macOS leaves on a stick."""
    images = (path for path in _visible(folder) if path.suffix.lower() in IMAGE_SUFFIXES)
    # Labels written for a release that skipped WebP keep their meaning if those files come last.
    return sorted(images, key=lambda path: path.suffix.lower() == ".webp")


def left_out_of(folder: Path) -> str:
    """Name the subfolders and the footage in a folder that are not among its images."""
    names = [
        f"{path.name}/" if path.is_dir() else path.name
        for path in _visible(folder)
        if path.suffix.lower() not in IMAGE_SUFFIXES
        and (path.suffix.lower() in _UNREAD_SUFFIXES or path.is_dir())
    ]
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def _visible(folder: Path) -> list[Path]:
    return sorted((p for p in folder.iterdir() if not p.name.startswith(".")), key=natural_order)


class ImageFolder(Recording):
    """Each image is one sample."""

    every_frame_is_a_sample = True

    def __init__(self, path: Path, images: list[Path]) -> None:
        super().__init__(path, _SPACING / 1e9)
        self._images = images

    @property
    def duration(self) -> float:
        """Seconds."""
        return len(self._images) * self.period

    @property
    def frame_count(self) -> int:
        """The number of images."""
        return len(self._images)

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        """Yield one frame for each image from `start`."""
        first = math.ceil(min(max(start, 0), self.duration) / self.period)
        for index, image in enumerate(self._images[first:], first):
            time = index * _SPACING
            yield Frame(time / 1e9, time, time, partial(_decode, image), image.name)


def _decode(image: Path, needed: Size) -> Picture:
    try:
        return decode_file(image.read_bytes(), needed)
    except OSError as error:
        raise FrameError(f"{image.name}: {error.strerror}") from error
    except FrameError as error:
        raise FrameError(f"{image.name}: {error}") from error
