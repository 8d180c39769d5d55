"""The guard on every command's outputs: never an input, never another's file, and all or none."""

import os
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from k2dnmf_ros.errors import OutputError
from k2dnmf_ros.files import scratch_beside


@dataclass(frozen=True)
class Kind:
    """A kind of file that we write."""

    name: str
    is_ours: Callable[[Path], bool]
    """Whether a file's content shows that some release wrote it. Any error counts as no."""


Output = tuple[Path, Kind]


def _is_model(file: Path) -> bool:
    with zipfile.ZipFile(file) as archive:
        return {"format_version.npy", "header.npy"} <= set(archive.namelist())


MODEL = Kind("a model", _is_model)


def check_outputs(outputs: Sequence[Output], inputs: Iterable[Path]) -> None:
    """Refuse outputs that would do harm or cannot be written. Call it before the slow part."""
    inputs = [path for path in inputs if path.exists()]
    files = [Path(os.path.realpath(path)) for path, _ in outputs]
    for (path, kind), file in zip(outputs, files, strict=True):
        if any(other.is_relative_to(file) for other in files if other is not file):
            raise OutputError(f"{path} is needed for two outputs: give each its own name")
        if file.is_dir():
            raise OutputError(f"{path} is a folder, where {kind.name} should go: name a file")
        if file.exists() and any(map(file.samefile, inputs)):
            raise OutputError(f"{path} is one of the inputs: choose another output")
        if os.path.lexists(file) and not _is_replaceable(file, kind):
            raise OutputError(
                f"{path} exists and is not {kind.name} as k2dnmf writes it: "
                "choose another output, or move that file away"
            )
        folder = next(parent for parent in file.parents if os.path.lexists(parent))
        if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
            reason = "is not writable" if folder.is_dir() else "is not a folder"
            raise OutputError(f"cannot write {path}, as {folder} {reason}: choose another output")


@contextmanager
def all_or_none(outputs: Sequence[Output], inputs: Sequence[Path]) -> Iterator[list[Path]]:
    """Check the outputs, and yield for each a scratch path that has its suffix.

    Write or stream into all of these. They become the outputs when the block ends; after an
    error or an interrupt, the earlier files stand and nothing is left behind.
    """
    check_outputs(outputs, inputs)
    files = [path.resolve() for path, _ in outputs]
    staged = [scratch_beside(file) for file in files]
    new_folders = {folder for file in files for folder in file.parents if not folder.exists()}
    try:
        for file in files:
            file.parent.mkdir(parents=True, exist_ok=True)
        yield staged
        check_outputs(outputs, inputs)  # A file may have appeared during a long job.
        _put_in_place(staged, files)
    except OSError as error:
        names = {str(each): str(path) for each, (path, _) in zip(staged, outputs, strict=True)}
        error.filename = names.get(str(error.filename), error.filename)
        raise
    finally:
        for scratch in staged:
            scratch.unlink(missing_ok=True)
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):  # It stays if it holds anything.
                folder.rmdir()


def _is_replaceable(file: Path, kind: Kind) -> bool:
    try:
        return file.is_file() and (not file.stat().st_size or kind.is_ours(file))
    except Exception:  # A parser meets another kind of file with any error at all.
        return False


def _put_in_place(staged: Sequence[Path], files: Sequence[Path]) -> None:
    for scratch in staged:
        with scratch.open("rb+") as stream:
            os.fsync(stream.fileno())
    earlier = {file: scratch_beside(file) for file in files if file.exists()}
    with ExitStack() as undo:
        for scratch, file in zip(staged, files, strict=True):
            if file in earlier:
                file.replace(earlier[file])
                undo.callback(earlier[file].replace, file)
            scratch.replace(file)
            undo.callback(file.unlink)
        undo.pop_all()
    for file in earlier.values():
        file.unlink()
