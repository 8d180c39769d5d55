"""SQLite storage. Of a frame that is not sampled, only the stamp is read from the disk."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import apsw

from k2dnmf_ros.errors import FrameError, one_line
from k2dnmf_ros.recordings.bags.storage import Read, Storage


class SqliteFile(Storage):
    """Rows are taken in the order written, up to the first that a cut has put out of reach."""

    recovery_command = "sqlite3 {} .recover | sqlite3 recovered.db3"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._rows: dict[str, array[int]] = defaultdict(partial(array, "q"))
        """By topic: row id, bag time, row id, bag time..."""
        try:
            with closing(self._connect()) as database:
                self._index(database)
        except (apsw.Error, UnicodeDecodeError):
            self.is_damaged = True
        if self.is_damaged and any(self._rows.values()):
            # SQLite reads the missing part of a page as zeros, so the last row is not trusted.
            topic = max(self._rows, key=lambda name: self._rows[name][-2])
            del self._rows[topic][-2:]
            self.counts[topic] -= 1

    def messages(self, topic: str) -> Iterator[tuple[int, Read]]:
        """Yield the messages in the order written, each to be read on demand."""
        rows = self._rows[topic]
        if not rows:
            return
        with closing(self._connect()) as database:
            for row, time in zip(rows[::2], rows[1::2], strict=True):
                yield time, partial(_read, database, row)

    def _connect(self) -> apsw.Connection:
        # `immutable` writes nothing beside the file, but ignores a write-ahead log, where a power
        # cut leaves the last frames. Without locks, SQLite indexes that log in memory instead.
        has_log = Path(f"{self.path.resolve()}-wal").exists()
        uri = f"{self.path.resolve().as_uri()}?{'vfs=unix-none' if has_log else 'immutable=1'}"
        database = apsw.Connection(uri, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
        database.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        # This makes SQLite accept a file that is shorter than its header says.
        database.config(apsw.SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1)
        database.execute("PRAGMA locking_mode = EXCLUSIVE").fetchall()
        return database

    def _index(self, database: apsw.Connection) -> None:
        self.is_damaged = self.path.stat().st_size % database.pragma("page_size") != 0
        names = {}
        for topic_id, name, kind in database.execute("SELECT id, name, type FROM topics"):
            names[topic_id] = str(name)
            self.types[str(name)] = str(kind)
        query = "SELECT rowid, topic_id, timestamp FROM messages ORDER BY rowid"
        for row, topic_id, time in database.execute(query):
            if topic_id in names and isinstance(time, int):
                self._count(names[topic_id], time)
                self._rows[names[topic_id]].extend((row, time))


def _read(database: apsw.Connection, row: int, length: int | None) -> bytes:
    try:
        with closing(database.blob_open("main", "messages", "data", row, False)) as blob:
            return blob.read(-1 if length is None else length)
    except apsw.Error as error:
        raise FrameError(f"a message that the file has lost ({one_line(error)})") from error
