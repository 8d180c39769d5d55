"""Recordings that are labelled as a whole: `--target gate=run1`, `--background run2`."""

import glob
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.folder import IMAGE_SUFFIXES
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.names import clean_name
from k2dnmf_ros.recordings.labels.rows import TARGET, LabelRow, Origin
from k2dnmf_ros.recordings.recording import natural_order

Given = str | os.PathLike[str]
Listed = Given | Sequence["Listed"]
"""Recordings as the user gave them. An inner list holds those of one `--target`."""

_COMPANIONS = {".txt", ".xml", ".json", ".csv", ".md", ".ini", ".db"}
"""Files that lie among images, and that `frames/*` catches too."""


def whole_rows(listed: Listed, label: str, faults: Faults) -> list[LabelRow]:
    """Label each recording from end to end. Among targets, `NAME=` holds to the end of its list."""
    origin = Origin(f"the {label or 'unlabelled'} list")
    rows = []
    for name, path in _named(listed, label):
        with faults.at(origin):
            rows.append(LabelRow(path, 0, math.inf, clean_name(name) if label else "", origin))
    with_images = {
        row.recording.parent for row in rows if row.recording.suffix.lower() in IMAGE_SUFFIXES
    }
    return [
        row
        for row in rows
        if row.recording.suffix.lower() not in _COMPANIONS
        or row.recording.parent not in with_images
        or row.recording.is_dir()
    ]


def split_name(text: str) -> tuple[str | None, str]:
    """Split `NAME=RECORDING`. There is no name if the whole text is a path that exists."""
    splits = [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == "="]
    if not splits or _matches(text):
        return None, text
    return next((split for split in splits if _matches(split[1])), splits[0])


def _named(listed: Listed, label: str) -> Iterator[tuple[str, Path]]:
    name = label
    for item in [listed] if isinstance(listed, str | os.PathLike) else listed:
        if not isinstance(item, str | os.PathLike):
            yield from _named(item, label)
            continue
        given = os.fspath(item)
        prefix, text = split_name(given) if label == TARGET else (None, given)
        name = name if prefix is None else prefix
        if not text:
            raise RecordingError(f"{given!r} names no recording: put no space after NAME=")
        if not (paths := _matches(text)):
            raise RecordingError(f"{text}: no such recording")
        yield from ((name, path) for path in paths)


def _matches(text: str) -> list[Path]:
    """Expand `~` and `*`, which no shell does after `NAME=`, nor in a launch argument."""
    if "\0" in text:
        return []
    text = os.path.expanduser(text)
    if os.path.exists(text):
        return [Path(text)]
    return sorted(map(Path, glob.glob(text)), key=lambda path: (path.parent, natural_order(path)))
