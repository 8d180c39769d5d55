"""What the functions share: their keyword arguments, and their warnings."""

import difflib
import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from k2dnmf_ros.errors import RecordingError, SettingError
from k2dnmf_ros.recordings.labels.whole import Listed

Targets = Listed | Mapping[str, Listed]
"""Recordings as `--target` takes them, or those of each target by its name."""


@contextmanager
def warning_the_caller() -> Iterator[list[str]]:
    """Gather warnings, and issue them at the user's own line whether or not the job failed."""
    notes: list[str] = []
    try:
        yield notes
    finally:
        for note in notes:
            warnings.warn(note, stacklevel=4)


def check_names(settings: Mapping[str, Any], known: Collection[str]) -> None:
    """Refuse a keyword that is no setting."""
    for name in (name for name in settings if name not in known):
        close = difflib.get_close_matches(name, known, 1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        raise SettingError(f"there is no setting {name!r}: {hint}")


def paths(given: Any) -> list[Any]:
    """Return a path, or any nesting of iterables of paths, as lists."""
    if isinstance(given, str | os.PathLike):
        return [given]
    if isinstance(given, np.ndarray) and given.dtype.kind not in "OU":
        raise RecordingError("a recording is given by its path; `train` takes arrays as `images`")
    if not isinstance(given, Iterable):
        raise RecordingError(f"a recording is given by its path, not as {given!r}")
    return [each if isinstance(each, str | os.PathLike) else paths(each) for each in given]


def target_paths(target: Any) -> list[Any]:
    """Write a mapping of names to recordings as the command line has it."""
    if not isinstance(target, Mapping):
        return paths(target)
    return [_named(name, paths(recordings)) for name, recordings in target.items()]


def _named(name: str, listed: list[Any]) -> list[Any]:
    return [_named(name, each) if isinstance(each, list) else f"{name}={each}" for each in listed]
