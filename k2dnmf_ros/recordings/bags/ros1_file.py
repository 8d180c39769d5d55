"""A ROS 1 bag."""

from collections.abc import Iterator
from pathlib import Path

from rosbags.rosbag1 import Reader

from k2dnmf_ros.recordings.bags.storage import Read, Storage, in_memory


class Ros1File(Storage):
    """rosbags needs the index at the end of the file, so a cut bag must be reindexed first."""

    is_ros1 = True
    recovery_command = "rosbag reindex {}"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            with Reader(path) as reader:
                for connection in reader.connections:
                    self.types[connection.topic] = connection.msgtype
                    self.counts[connection.topic] += connection.msgcount
                if reader.message_count:
                    self.span = reader.start_time, reader.end_time - 1
        except Exception:  # The parser meets damage with whatever error comes first.
            self.is_damaged = True

    def messages(self, topic: str) -> Iterator[tuple[int, Read]]:
        """Yield the messages in order of bag time."""
        try:
            with Reader(self.path) as reader:
                connections = [each for each in reader.connections if each.topic == topic]
                for _, time, data in reader.messages(connections):
                    yield time, in_memory(data)
        except Exception:
            self.is_damaged = True
