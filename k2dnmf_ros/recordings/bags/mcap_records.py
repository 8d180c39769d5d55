"""MCAP's framing. The mcap package parses the records, but cannot step over one unread."""

import io
import struct
from collections.abc import Iterator
from typing import IO, Any

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.records import Chunk
from mcap.stream_reader import get_chunk_data_stream

MAGIC = b"\x89MCAP0\r\n"
PREFIX = struct.Struct("<BQ")
"""Every record's opcode and length."""
MESSAGE = struct.Struct("<H4xq8x")
"""A message's channel and log time. Its data follows."""
_FOOTER = struct.Struct("<B8xQ12x8s")
_CHUNK_INDEX = struct.Struct("<qqQ8xI")
_LARGEST_RECORD = 1 << 30


def records(stream: IO[bytes], start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Yield each record's opcode, position and length, with the stream at its content."""
    while start < end:
        stream.seek(start)
        opcode, length = PREFIX.unpack(stream.read(PREFIX.size))
        if not opcode or length > min(end - start - PREFIX.size, _LARGEST_RECORD):
            raise ValueError("a record is cut off")
        yield opcode, start, length
        start += PREFIX.size + length


def content(stream: IO[bytes], position: int, opcode: int) -> bytes:
    """Read the record at a position, which must be of that kind."""
    stream.seek(position)
    found, length = PREFIX.unpack(stream.read(PREFIX.size))
    if found != opcode or length > _LARGEST_RECORD or len(data := stream.read(length)) < length:
        raise ValueError("a record is damaged")
    return data


def parsed(kind: Any, data: bytes) -> Any:
    """Parse a record's content as one of the mcap package's classes."""
    return kind.read(ReadDataStream(io.BytesIO(data)))


def unpacked_chunk(file: IO[bytes], position: int) -> bytes:
    """Return the records of the chunk at a position, decompressed and checked."""
    file.seek(position + PREFIX.size)
    chunk = Chunk.read(ReadDataStream(file))
    if chunk.uncompressed_size > _LARGEST_RECORD:
        raise ValueError("a chunk is damaged")
    stream, length = get_chunk_data_stream(chunk, validate_crc=True)
    return stream.read(length)


def summary(file: IO[bytes], size: int) -> bytes:
    """Return the records that sum up a finished file."""
    file.seek(size - _FOOTER.size)
    opcode, start, magic = _FOOTER.unpack(file.read(_FOOTER.size))
    if (opcode, magic) != (Opcode.FOOTER, MAGIC) or not 0 < size - start < _LARGEST_RECORD:
        raise ValueError("there is no summary")
    file.seek(start or size)
    return file.read()[: -_FOOTER.size]


def chunk_index(data: bytes) -> tuple[int, int, int, dict[int, int]]:
    """Return a chunk's position, its first and last time, and where each channel's index is."""
    first, last, position, length = _CHUNK_INDEX.unpack_from(data)
    pairs = data[_CHUNK_INDEX.size : _CHUNK_INDEX.size + length]
    return position, first, last, dict(struct.iter_unpack("<HQ", pairs))
