"""A folder of images, in name order."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from k2dnmf_ros.camera.compressed import decode_file
from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.recordings.recording import Frame, Recording, natural_order

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".ppm", ".pgm"}
_SPACING = 250_000_000
"""Images carry no time, so they are laid out like samples at the default rate."""


def images_in(folder: Path) -> list[Path]:
    """List a folder's images, without the hidden companions that macOS leaves on a stick."""
    named = (path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)
    return sorted((path for path in named if not path.name.startswith(".")), key=natural_order)


class ImageFolder(Recording):
    """Each image is one sample."""

    every_frame_is_a_sample = True

    def __init__(self, path: Path, images: list[Path]) -> None:
        super().__init__(path, len(images) * _SPACING / 1e9, len(images))
        self._images = images

    def frames(self) -> Iterator[Frame]:
        """Yield one frame for each image."""
        for index, image in enumerate(self._images):
            time = index * _SPACING
            yield Frame(time / 1e9, time, time, partial(_decode, image), image.name)


def _decode(image: Path, needed: Size) -> Picture:
    try:
        return decode_file(image.read_bytes(), needed)
    except OSError as error:
        raise FrameError(f"{image.name}: {error.strerror}") from error
    except FrameError as error:
        raise FrameError(f"{image.name}: {error}") from error
