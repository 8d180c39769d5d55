"""A bag as a list of storage files, each opened alone so that one cannot spoil the others."""

import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import zstandard

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.bags.mcap_file import McapFile
from k2dnmf_ros.recordings.bags.messages import CDR, ROS1, ZSTD_MAGIC, Topic
from k2dnmf_ros.recordings.bags.metadata import Promise, read_promise
from k2dnmf_ros.recordings.bags.ros1_file import Ros1File
from k2dnmf_ros.recordings.bags.sqlite_file import SqliteFile
from k2dnmf_ros.recordings.bags.storage import Storage
from k2dnmf_ros.recordings.recording import natural_order

_TOPICS_LISTED = 30
_KINDS: dict[bytes, type[Storage]] = {
    b"\x89MCAP": McapFile,
    b"SQLite format 3": SqliteFile,
    b"#ROSBAG": Ros1File,
}
_STORAGE_NAME = re.compile(r"([^.].*?)(_[0-9]+)?\.(mcap|db3|bag)(\.zstd|\.active)?")


def is_bag(path: Path) -> bool:
    """Whether a file or folder is a bag, or what is left of one."""
    if path.is_dir():
        return (path / "metadata.yaml").exists() or bool(_storage_files(path))
    return _head(path).startswith((*_KINDS, ZSTD_MAGIC)) or bool(_STORAGE_NAME.fullmatch(path.name))


class Bag:
    """Files compressed whole are unpacked into `scratch`, never beside the bag.

    The files stay open until `stack` is closed.
    """

    def __init__(self, path: Path, scratch: Path, stack: ExitStack) -> None:
        self.path = path
        self._losses: list[str] = []
        self._files: dict[Path, Storage] = {}
        self.promise = Promise()
        for file in self._list_folder() if path.is_dir() else [path]:
            plain = _unpack(file, scratch) if _head(file).startswith(ZSTD_MAGIC) else file
            head = _head(plain)
            kind = next((kind for magic, kind in _KINDS.items() if head.startswith(magic)), None)
            if kind:
                self._files[file] = kind(plain)
                stack.callback(self._files[file].close)
            else:
                self._losses.append(f"{file.name} is {'not a bag file' if head else 'empty'}")

        self.storages = list(self._files.values())
        self.image_counts: Counter[str] = Counter()
        self.topics: dict[str, Topic] = {}
        for storage in self.storages:
            self.topics |= storage.topics
            self.image_counts.update({name: len(rows) for name, rows in storage.frames.items()})
        self.times = np.concatenate([np.zeros(0, np.int64), *(s.times for s in self.storages)])
        is_broken = not self.storages or any(storage.is_damaged for storage in self.storages)
        if is_broken and not any(self.image_counts.values()):
            reasons = "; ".join(self.losses()) or "it has no storage file"
            raise RecordingError(f"no frame of {path} can be read: {reasons}")

    def listing(self) -> str:
        """Name the bag's topics and their types, for a refusal. Likely cameras come first."""
        topics = sorted(
            self.topics.values(),
            key=lambda each: (not re.search("(?i)image|video|packet", each.type), each.name),
        )
        named = [
            f"{each.name} ({each.declared_type}"
            f"{'' if each.encoding in (CDR, ROS1) else f' as {each.encoding}'})"
            for each in topics[:_TOPICS_LISTED]
        ]
        more = f" and {len(topics) - len(named)} more" if len(topics) > len(named) else ""
        return f"its topics are {', '.join(named)}{more}" if topics else "it has no topics"

    def losses(self) -> list[str]:
        """Describe the damage found so far."""
        return self._losses + [
            f"{file.name} is cut off or damaged (more may be saved with: "
            f"{'zstd -d, then ' if file != storage.path else ''}"
            f"{storage.recovery(file.with_name(file.name.removesuffix('.zstd')))})"
            for file, storage in self._files.items()
            if storage.is_damaged
        ]

    def _list_folder(self) -> list[Path]:
        files = _storage_files(self.path)
        promise = read_promise(self.path)
        if promise:
            self.promise = promise
            listed = {_series(name) for name in promise.files}
            files = [file for file in files if _series(file.name) in listed] or files
            if len(files) < len(promise.files):
                present = {file.name.removesuffix(".zstd") for file in files}
                gone = [name for name in promise.files if name.removesuffix(".zstd") not in present]
                self._losses.append(f"missing from the folder: {', '.join(gone)}")
        elif len({_series(file.name) for file in files}) > 1:
            raise RecordingError(
                f"{self.path} holds several bags ({files[0].name} ... {files[-1].name}): "
                "name each one as a recording"
            )
        elif not any(file.suffix == ".bag" for file in files):  # ROS 1 has no such file.
            self._losses.append("metadata.yaml is missing or garbled, so the end may be lost")
        return files


def _head(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(16)


def _series(name: str) -> str:
    """Return the name that the files of one split bag share."""
    match = _STORAGE_NAME.fullmatch(name)
    return match[1] if match else name


def _storage_files(folder: Path) -> list[Path]:
    files = {f for f in folder.iterdir() if _STORAGE_NAME.fullmatch(f.name) and f.is_file()}
    # The recorder deletes a file only after compressing it, so of a pair the plain one is whole.
    twins = {file.with_name(f"{file.name}.zstd") for file in files}
    return sorted(files - twins, key=natural_order)


def _unpack(file: Path, scratch: Path) -> Path:
    plain = scratch / file.name
    try:
        with file.open("rb") as source, plain.open("wb") as target:
            zstandard.ZstdDecompressor().copy_stream(source, target, 1 << 20, 1 << 20)
    except zstandard.ZstdError:
        pass  # What came before the damage is kept, and is then read as a cut-off file.
    except OSError as error:
        raise RecordingError(
            f"cannot unpack {file} into {scratch.parent}: {error.strerror}; "
            "set TMPDIR to a folder with room for the whole bag"
        ) from error
    return plain
