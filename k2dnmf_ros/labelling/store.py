"""The labels file on disk. It is the only copy: each change is made to what it holds just then."""

import codecs
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from k2dnmf_ros.errors import LabelError, explain
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.recordings.labels.document import Document, Entry, FaultList, interpret
from k2dnmf_ros.recordings.labels.rewriting import new_table, rewrite
from k2dnmf_ros.recordings.labels.table import read_table
from k2dnmf_ros.recordings.labels.text import read_text


class Store:
    """Reads the file whenever it has changed, and writes no row that `train` would refuse."""

    def __init__(self, path: Path, recordings: Sequence[Path]) -> None:
        if path.suffix.lower() in (".yaml", ".yml"):
            raise LabelError(f"{path} is a YOLO dataset: the page edits a CSV labels file")
        self.path, self._recordings = path, recordings
        self.document = interpret(new_table(path))
        self.unreadable = ""
        """Why the file cannot be read just now. `document` is then the last that could be."""
        self._text: str | None = None
        self.refresh()
        if self.unreadable:
            raise LabelError(self.unreadable)

    def refresh(self) -> None:
        """Catch up with whatever else has written the file."""
        try:
            text = self._read()
            if text != self._text:
                faults = FaultList()
                table = read_table(self.path, faults) if text.strip() else new_table(self.path)
                document = interpret(table)
                self.document = replace(document, faults=(*faults.found, *document.faults))
            self._text, self.unreadable = text, ""
        except (LabelError, OSError) as error:
            self.unreadable = explain(error)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep any other `k2dnmf label` from writing between our reading and our writing."""
        folder = self.path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        if os.name != "posix":
            yield
            return
        import fcntl

        # The file itself is replaced at each change, so its folder holds the lock.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):  # Some network drives have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)

    def change(self, removed: Sequence[Entry], added: Sequence[Entry]) -> None:
        """Save a change, or raise LabelError and leave the file as it is."""
        if self.unreadable:
            raise LabelError(self.unreadable)
        before = self.document
        after = interpret(rewrite(before, removed, added, self._recordings))
        if faults := _kinds(after) - _kinds(before):
            raise LabelError(next(iter(faults)))
        if _meanings(after.entries) != _meanings(before.entries, added) - _meanings(removed):
            raise LabelError(f"{self.path} cannot hold this so that it reads back the same")
        self._write("".join(row.text for row in after.table.rows))
        self.refresh()

    def _write(self, text: str) -> None:
        mark, mode = b"", 0
        if self.path.exists():
            if not os.access(self.path, os.W_OK):
                raise LabelError(f"{self.path} is read-only")
            mode = self.path.stat().st_mode
            # Excel needs its byte order mark to go on reading the file as UTF-8.
            mark = codecs.BOM_UTF8 * self.path.read_bytes().startswith(codecs.BOM_UTF8)
        if self._read() != self._text:
            raise LabelError(f"another program saved {self.path} at that moment: try again")
        write_atomically(self.path, mark + text.encode())
        if mode:
            with suppress(OSError):  # A memory stick has no modes.
                self.path.chmod(mode)

    def _read(self) -> str:
        return read_text(self.path, "save it as 'CSV UTF-8'") if self.path.exists() else ""


def _kinds(document: Document) -> Counter[str]:
    """Count the faults apart from their line numbers, which a change shifts."""
    return Counter(re.sub(r" line \d+", "", message) for _, message in document.faults)


def _meanings(*groups: Sequence[Entry]) -> Counter[Entry]:
    """Letter case is left out, as the first row to name a target sets its spelling."""
    return Counter(replace(each, label=each.label.casefold()) for group in groups for each in group)
