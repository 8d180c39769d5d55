"""Which picture an image is a copy of, and which frames lie beside it, as its name tells.

Roboflow exports each picture several times, augmented, as `NAME_jpg.rf.HASH.jpg`, and deals the
frames of one video out among the splits at random.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_low

from k2dnmf_ros.recordings.recording import natural_order

# An export that was uploaded and exported again has the first hash in its name too.
_EXPORTED = re.compile(
    r"(?:[_.](?:jpe?g|png|bmp|webp|tiff?))*(?:\.rf\.|[_-]rf[_-][0-9a-f]{32}).*", re.IGNORECASE
)
_SPLIT_FOLDER = re.compile(r"images|(?:train|val|valid|validation|test)[0-9]*", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*?)([0-9]+)([^0-9/]*)")
_NEIGHBOURS = 2
"""Frames on either side that show nearly the same."""
_FEW = 0.1
"""The share of neighbours that the seams of an honest split can account for."""


def source_of(image: Path) -> str:
    """Return a name that the copies of one picture share, and no other image."""
    name, is_copy = _EXPORTED.subn("", image.name)
    return name if is_copy else str(image)


def in_source_order(images: Iterable[Path]) -> list[Path]:
    """Put frames back in the order of their videos, with the copies of each together."""

    def key(image: Path) -> tuple[list[list[int | str]], str, Path]:
        place = _place(image)
        return [natural_order(Path(part)) for part in place.split("/")], place, image

    return sorted(images, key=key)


def leak_warning(held_out: Sequence[Path], training: Sequence[Path]) -> str:
    """Say how many held-out images the training split gives away, if that matters."""
    trained = set(map(source_of, training))
    others = [image for image in held_out if source_of(image) not in trained]
    copies, neighbours = len(held_out) - len(others), _count_neighbours(others, training)
    if not copies and neighbours <= max(_FEW * len(held_out), _NEIGHBOURS):
        return ""
    found = [f"{copies} are copies of training images"] if copies else []
    found += [f"{neighbours} are numbered next to a training frame"] if neighbours else []
    return (
        f"of these {len(held_out)} images, {' and '.join(found)}, so the figures flatter a model "
        "that learnt from this dataset: evaluate on another run"
    )


def _place(image: Path) -> str:
    """Return the image's name as it was before the dataset was split."""
    if (source := source_of(image)) != str(image):
        return source
    folders = [part for part in image.parent.parts if not _SPLIT_FOLDER.fullmatch(part)]
    return "/".join([*folders, image.stem])


def _frame_numbers(images: Iterable[Path]) -> dict[tuple[str, str], list[int]]:
    videos: dict[tuple[str, str], list[int]] = {}
    for image in images:
        if match := _NUMBERED.fullmatch(_place(image)):
            videos.setdefault((match[1], match[3]), []).append(int(match[2]))
    return videos


def _count_neighbours(held_out: Sequence[Path], training: Sequence[Path]) -> int:
    trained_videos, count = _frame_numbers(training), 0
    for video, numbers in _frame_numbers(held_out).items():
        trained = set(trained_videos.get(video, ()))
        # Where two different images have one number, each split was numbered by itself.
        if trained and trained.isdisjoint(numbers):
            every = sorted(trained.union(numbers))
            reach = _NEIGHBOURS * median_low(b - a for a, b in pairwise(every))
            near = {
                number
                for index, number in enumerate(every)
                for other in every[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
                if other in trained and abs(other - number) <= reach
            }
            count += sum(number in near for number in numbers)
    return count
