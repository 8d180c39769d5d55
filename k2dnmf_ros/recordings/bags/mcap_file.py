"""MCAP storage, read front to back so that a missing index costs nothing but time."""

from collections.abc import Iterator
from pathlib import Path

from mcap.reader import SeekingReader
from mcap.records import Channel, Chunk, Header, McapRecord, Message, Schema
from mcap.stream_reader import StreamReader, breakup_chunk

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.bags.storage import Read, Storage, in_memory

_LARGEST_RECORD = 1 << 30


class McapFile(Storage):
    """A damaged chunk loses its own messages; a cut loses the chunk that it falls in."""

    recovery_command = "mcap recover {} -o recovered.mcap"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._schemas: dict[int, str] = {}
        self._topics: dict[int, str] = {}
        header = next(self._records(), None)
        if isinstance(header, Header) and header.profile == "ros1":
            raise RecordingError(
                f"{path} is an MCAP file of ROS 1 messages, which is not supported: "
                "use the .bag file that it was made from"
            )
        if not self._read_summary():
            for topic, message in self._messages():
                self._count(topic, message.log_time)

    def messages(self, topic: str) -> Iterator[tuple[int, Read]]:
        """Yield the messages in the order written."""
        for name, message in self._messages():
            if name == topic:
                yield message.log_time, in_memory(message.data)

    def _read_summary(self) -> bool:
        try:
            with self.path.open("rb") as file:
                summary = SeekingReader(file, record_size_limit=_LARGEST_RECORD).get_summary()
        except Exception:  # The parser meets a cut with whatever error comes first.
            return False
        if not (summary and summary.statistics and summary.channels and summary.schemas):
            return False
        for record in (*summary.schemas.values(), *summary.channels.values()):
            self._declare(record)
        statistics = summary.statistics
        for channel, topic in self._topics.items():
            self.counts[topic] += statistics.channel_message_counts.get(channel, 0)
        if statistics.message_count:
            self.span = statistics.message_start_time, statistics.message_end_time
        return True

    def _declare(self, record: McapRecord) -> None:
        if isinstance(record, Schema):
            self._schemas[record.id] = record.name
        elif isinstance(record, Channel):
            self._topics[record.id] = record.topic
            self.types[record.topic] = self._schemas.get(record.schema_id, "")

    def _messages(self) -> Iterator[tuple[str, Message]]:
        for record in self._records():
            self._declare(record)
            if isinstance(record, Message) and record.channel_id in self._topics:
                yield self._topics[record.channel_id], record

    def _records(self) -> Iterator[McapRecord]:
        with self.path.open("rb") as file:
            reader = StreamReader(file, emit_chunks=True, record_size_limit=_LARGEST_RECORD)
            try:
                for record in reader.records:
                    yield from self._unpack(record) if isinstance(record, Chunk) else [record]
            except Exception:
                self.is_damaged = True

    def _unpack(self, chunk: Chunk) -> list[McapRecord]:
        try:
            return breakup_chunk(chunk, validate_crc=True)
        except Exception:
            self.is_damaged = True
            return []
