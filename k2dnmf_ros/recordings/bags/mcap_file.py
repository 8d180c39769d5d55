"""MCAP storage, indexed without unpacking its chunks, whether or not the recorder finished it."""

import io
import struct
from array import array
from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from mcap.opcode import Opcode
from mcap.records import Channel, Schema

from k2dnmf_ros.recordings.bags import mcap_records as mcap
from k2dnmf_ros.recordings.bags.messages import Read, Topic
from k2dnmf_ros.recordings.bags.storage import Storage, in_memory, in_recorded_order

_DENSE = 2_000_000_000
"""Nanoseconds. Of a chunk that spans less, the first and last time stand for the other topics."""
_LOOSE = 0
"""The block of a message that is in no chunk."""


class McapFile(Storage):
    """A damaged chunk loses its own messages; a cut loses the chunk that it falls in."""

    recovery_command = "mcap recover {} -o recovered.mcap"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._file, self._size = path.open("rb"), path.stat().st_size
        self._schemas: dict[int, Schema] = {}
        self._channels: dict[int, Topic] = {}
        self._cameras: set[int] = set()
        self._rows: dict[str, array[int]] = defaultdict(partial(array, "q"))
        self._times = array("q")
        self._chunk: tuple[int, bytes] = (_LOOSE, b"")
        if not self._read_summary():
            for found in (self.topics, self._channels, self._rows):
                found.clear()
            del self._times[:]
            self._walk()
        self.times = np.frombuffer(self._times, np.int64)
        for name, rows in self._rows.items():
            self.frames[name] = in_recorded_order(np.frombuffer(rows, np.int64).reshape(-1, 3))
        self._rows.clear()

    def fetch(self, time: int, block: int, offset: int) -> Read | None:
        """Read one message, keeping its chunk for the next."""
        with suppress(ValueError, OverflowError, struct.error):
            stream = self._file if block == _LOOSE else io.BytesIO(self._unpacked(block))
            stream.seek(offset)
            opcode, length = mcap.PREFIX.unpack(stream.read(mcap.PREFIX.size))
            _, logged = mcap.MESSAGE.unpack(stream.read(mcap.MESSAGE.size))
            if (opcode, logged) == (Opcode.MESSAGE, time):
                data = stream.read(length - mcap.MESSAGE.size)
                if len(data) == length - mcap.MESSAGE.size:
                    return in_memory(data)
        self.is_damaged = True
        return None

    def close(self) -> None:
        """Close the file."""
        self._file.close()

    def _read_summary(self) -> bool:
        chunks = []
        try:
            summary = mcap.summary(self._file, self._size)
            stream = io.BytesIO(summary)
            for opcode, _, length in mcap.records(stream, 0, len(summary)):
                if opcode == Opcode.CHUNK_INDEX:
                    chunks.append(stream.read(length))
                elif opcode in (Opcode.SCHEMA, Opcode.CHANNEL):
                    self._declare(opcode, stream.read(length))
            if not (chunks and self._schemas):
                return False
            for number, chunk in enumerate(chunks):
                self._take_chunk(*mcap.chunk_index(chunk), is_last=number == len(chunks) - 1)
        except Exception:  # The parsers meet damage with whatever error comes first.
            return False
        return True

    def _walk(self) -> None:
        """Step from record to record. Each chunk is followed by the indexes of its channels."""
        file, indexes = self._file, dict[int, int]()
        chunk: tuple[int, int, int] | None = None
        with suppress(Exception):
            for opcode, position, length in mcap.records(file, len(mcap.MAGIC), self._size):
                if opcode == Opcode.MESSAGE_INDEX:
                    indexes[int.from_bytes(file.read(2), "little")] = position
                    continue
                if chunk:
                    self._take_chunk(*chunk, indexes, is_last=opcode != Opcode.CHUNK)
                    file.seek(position + mcap.PREFIX.size)
                chunk, indexes = None, {}
                if opcode == Opcode.CHUNK:
                    first, last = struct.unpack("<qq", file.read(16))
                    chunk = position, first, last
                elif opcode == Opcode.FOOTER:
                    return
                else:
                    self._take_record(file, _LOOSE, opcode, position, length)
        if chunk:  # Its indexes may not all have been written.
            self._search_chunk(chunk[0])
        self.is_damaged = True

    def _take_chunk(
        self, position: int, first: int, last: int, indexes: dict[int, int], is_last: bool
    ) -> None:
        if not indexes or not indexes.keys() <= self._channels.keys():
            self._search_chunk(position)
            return
        is_dense = last - first < _DENSE and len(self._times) > 0 and not is_last
        entries = []
        try:
            for channel in self._cameras.intersection(indexes) if is_dense else indexes:
                data = mcap.content(self._file, indexes[channel], Opcode.MESSAGE_INDEX)
                entries += [(at, time, channel) for time, at in struct.iter_unpack("<qq", data[6:])]
        except (ValueError, OverflowError, OSError, struct.error):
            self._search_chunk(position)
            return
        for offset, time, channel in sorted(entries):
            self._take_message(channel, time, position, offset)
        if is_dense:
            self._times.extend((first, last))

    def _search_chunk(self, position: int) -> None:
        """Index a chunk from its content, which also declares the channels that are new."""
        data = self._unpacked(position)
        stream = io.BytesIO(data)
        try:
            for record in mcap.records(stream, 0, len(data)):
                self._take_record(stream, position, *record)
        except Exception:
            self.is_damaged = True

    def _take_record(
        self, stream: IO[bytes], block: int, opcode: int, position: int, length: int
    ) -> None:
        if opcode == Opcode.MESSAGE:
            channel, time = mcap.MESSAGE.unpack(stream.read(mcap.MESSAGE.size))
            self._take_message(channel, time, block, position)
        elif opcode in (Opcode.SCHEMA, Opcode.CHANNEL):
            self._declare(opcode, stream.read(length))

    def _take_message(self, channel: int, time: int, block: int, offset: int) -> None:
        self._times.append(time)
        if channel in self._cameras:
            self._rows[self._channels[channel].name].extend((time, block, offset))

    def _declare(self, opcode: int, data: bytes) -> None:
        if opcode == Opcode.SCHEMA:
            schema = mcap.parsed(Schema, data)
            self._schemas[schema.id] = schema
            return
        channel = mcap.parsed(Channel, data)
        schema = self._schemas.get(channel.schema_id)
        name, text = (schema.name, schema.data.decode(errors="replace")) if schema else ("", "")
        topic = self._channels[channel.id] = Topic(
            channel.topic, name, channel.message_encoding, text
        )
        if topic.is_camera:
            self._cameras.add(channel.id)
        if topic.is_camera or topic.name not in self.topics:
            self.topics[topic.name] = topic

    def _unpacked(self, position: int) -> bytes:
        if self._chunk[0] != position:
            self._chunk = position, b""
            try:
                self._chunk = position, mcap.unpacked_chunk(self._file, position)
            except Exception:
                self.is_damaged = True
        return self._chunk[1]
