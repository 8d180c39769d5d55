"""Images that were named one by one, put back together as the folder that they came from.

Were each a recording of its own, training would hold out the near copies of what it learnt from.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from k2dnmf_ros.recordings.folder import IMAGE_SUFFIXES, ImageFolder, images_in
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.rows import LabelRow

IMAGE_SPACING = ImageFolder(Path(), [Path()]).duration
"""Seconds that one image lasts."""


def is_image(path: Path) -> bool:
    """Whether this is one image file."""
    return path.suffix.lower() in IMAGE_SUFFIXES and path.is_file()


def at_image(row: LabelRow, recording: Path, index: int) -> LabelRow:
    """Move an image's row to the time that the image has in a recording."""
    start = index * IMAGE_SPACING
    end = start if row.box else start + IMAGE_SPACING
    return replace(row, recording=recording, start=start, end=end)


def join_images(
    rows: Sequence[LabelRow], faults: Faults
) -> tuple[Path, tuple[Path, ...], list[LabelRow]]:
    """Join the rows of one folder and of images in it. Return a path, its images and the rows."""
    loose = [row for row in rows if is_image(row.recording)]
    whole = [row for row in rows if not is_image(row.recording)]
    if not loose:
        return rows[0].recording, (), whole
    path = whole[0].recording if whole else loose[0].recording.parent
    named = {path / row.recording.name for row in loose}
    images = [image for image in images_in(path) if whole or image in named]
    images += sorted(named - set(images))
    places = {image: index for index, image in enumerate(images)}
    joined = path if whole or len(images) > 1 else images[0]
    for row in loose:
        if row.start > 0:
            faults.add(row.origin, f"{row.recording} is one image, so its start must be 0")
    moved = [at_image(row, joined, places[path / row.recording.name]) for row in loose]
    return joined, tuple(images), whole + moved


def recording_key(path: Path) -> str:
    """Return what all spellings of a recording share, and an image shares with its folder."""
    return os.path.realpath(path.parent if is_image(path) else path)
