"""SQLite storage. Of a frame that is not sampled, only the stamp is read from the disk."""

from array import array
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path

import apsw
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.errors import FrameError, one_line
from k2dnmf_ros.recordings.bags.messages import CDR, Read, Topic
from k2dnmf_ros.recordings.bags.storage import Storage

_ROWS = (
    "SELECT timestamp, topic_id, rowid FROM messages "
    "WHERE typeof(timestamp) = 'integer' AND typeof(topic_id) = 'integer' ORDER BY rowid"
)


class SqliteFile(Storage):
    """Rows are taken in the order written, up to the first that a cut has put out of reach."""

    recovery_command = "sqlite3 {} .recover | sqlite3 recovered.db3"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._database: apsw.Connection | None = None
        names, found = {}, array("q")
        try:
            database = self._database = self._connect()
            self.is_damaged = path.stat().st_size % database.pragma("page_size") != 0
            names = self._read_topics(database)
            found.extend(chain.from_iterable(database.execute(_ROWS)))
        except (apsw.Error, UnicodeDecodeError):
            self.is_damaged = True
        rows: Array = np.frombuffer(found, np.int64).reshape(-1, 3)
        rows = rows[np.isin(rows[:, 1], list(names))]
        if self.is_damaged:
            # SQLite reads the missing part of a page as zeros, so the last row is not trusted.
            rows = rows[:-1]
        self.times = rows[:, 0].copy()
        for name in (name for name, topic in self.topics.items() if topic.is_camera):
            self.frames[name] = rows[np.isin(rows[:, 1], [n for n in names if names[n] == name])]

    def fetch(self, time: int, block: int, offset: int) -> Read:
        """Offer the message in row `offset`, to be read on demand."""
        assert self._database
        return partial(_read, self._database, offset)

    def close(self) -> None:
        """Close the file."""
        if self._database:
            self._database.close()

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

    def _read_topics(self, database: apsw.Connection) -> dict[int, str]:
        definitions = {}
        with suppress(apsw.Error):  # Humble has no such table.
            query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
            definitions = {kind: str(text) for kind, text in database.execute(query)}
        names = {}
        for number, name, kind in database.execute("SELECT id, name, type FROM topics"):
            if isinstance(number, int):
                names[number] = str(name)
                self.topics[str(name)] = Topic(str(name), str(kind), CDR, definitions.get(kind, ""))
        return names


def _read(database: apsw.Connection, row: int, length: int | None) -> bytes:
    try:
        with closing(database.blob_open("main", "messages", "data", row, False)) as blob:
            return blob.read(-1 if length is None else length)
    except apsw.Error as error:
        raise FrameError(f"a message that the file has lost ({one_line(error)})") from error
