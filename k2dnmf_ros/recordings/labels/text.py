"""The files that hold labels, and the paths that are typed in them."""

import os
from pathlib import Path

from k2dnmf_ros.errors import LabelError

_LARGEST_FILE = 10_000_000


def read_text(path: Path, advice: str = "save it as UTF-8") -> str:
    """Read a file of labels, with its line ends as they are."""
    if path.stat().st_size > _LARGEST_FILE:
        raise LabelError(f"{path} is over {_LARGEST_FILE // 10**6} MB, so not a labels file")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LabelError(f"{path} is not UTF-8 text: {advice}") from error
    if "\0" in text:
        raise LabelError(f"{path} is not UTF-8 text: {advice}")
    return text


def typed_path(text: str) -> Path:
    """Read a path that may have been typed on Windows. `~run3` is a name if it is no user's."""
    return Path(os.path.expanduser(text.replace("\\", "/")))
