"""A ROS 1 bag."""

from itertools import chain
from pathlib import Path

import numpy as np
from rosbags.rosbag1 import Reader
from rosbags.rosbag1.reader import IndexData

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.recordings.bags.messages import ROS1, Read, Topic
from k2dnmf_ros.recordings.bags.storage import Storage, in_memory, in_recorded_order


class Ros1File(Storage):
    """rosbags needs the index at the end of the file, so a cut bag must be reindexed first."""

    recovery_command = "rosbag reindex {}"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._reader = Reader(path)
        try:
            self._reader.open()
        except Exception:  # The parser meets damage with whatever error comes first.
            self.is_damaged = True
            return
        entries: dict[str, list[IndexData]] = {}
        for each in self._reader.connections:
            self.topics[each.topic] = Topic(each.topic, each.msgtype, ROS1, each.msgdef.data)
            entries.setdefault(each.topic, []).extend(self._reader.indexes.pop(each.id, []))
        rows = {name: _rows(found) for name, found in entries.items()}
        self.frames = {name: rows[name] for name in rows if self.topics[name].is_camera}
        if rows:
            self.times = in_recorded_order(np.concatenate(list(rows.values())))[:, 0].copy()

    def fetch(self, time: int, block: int, offset: int) -> Read | None:
        """Read one message. rosbags reads only along its index, so that is set to this one."""
        connection = self._reader.connections[0]
        self._reader.indexes[connection.id] = [IndexData(time, block, offset)]
        try:
            return in_memory(next(self._reader.messages([connection]))[2])
        except Exception:
            self._reader.current_chunk = (-1, self._reader.current_chunk[1])
            self.is_damaged = True
            return None

    def close(self) -> None:
        """Close the file."""
        if self._reader.bio:
            self._reader.close()


def _rows(entries: list[IndexData]) -> Array:
    return in_recorded_order(np.fromiter(chain.from_iterable(entries), np.int64).reshape(-1, 3))
