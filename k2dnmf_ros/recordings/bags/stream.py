"""One image topic of a bag, as a recording."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import zstandard
from rosbags.typesys import Stores, get_typestore

from k2dnmf_ros.camera.message import decode, nanoseconds
from k2dnmf_ros.camera.picture import MAX_PIXELS, Picture, Size
from k2dnmf_ros.errors import FrameError, one_line
from k2dnmf_ros.recordings.bags.bag import ZSTD_MAGIC, Bag
from k2dnmf_ros.recordings.bags.storage import Read
from k2dnmf_ros.recordings.recording import Frame, Recording

_STAMP_END = 12
"""In ROS 1 and 2 alike the stamp follows four bytes: the sequence number, or the CDR header."""
_CDR_LITTLE_ENDIAN = b"\0\1\0\0"
_LARGEST_MESSAGE = 8 * MAX_PIXELS + (1 << 20)

# Image and CompressedImage are the same in every distribution, so a bag's own definitions,
# which may be absent or unparsable, are never needed.
_ROS2 = get_typestore(Stores.ROS2_HUMBLE)


class BagStream(Recording):
    """Times count from the bag's first message on any topic, as `ros2 bag info` does."""

    def __init__(self, bag: Bag, topic: str) -> None:
        super().__init__(bag.path, bag.duration, bag.image_counts[topic], topic)
        self._bag = bag

    def frames(self) -> Iterator[Frame]:
        """Yield the frames of each file in turn, then compare their count with the promised one."""
        count = 0
        for storage in self._bag.storages:
            if not storage.counts[self.topic]:
                continue
            kind = storage.types[self.topic]
            parse = (
                partial(get_typestore(Stores.ROS1_NOETIC).deserialize_ros1, typename=kind)
                if storage.is_ros1
                else partial(_ROS2.deserialize_cdr, typename=kind)
            )
            for received, read in storage.messages(self.topic):
                count += 1
                time = (received - self._bag.start) / 1e9
                stamp = _stamp(read, storage.is_ros1)
                yield Frame(time, stamp, received, partial(_decode, parse, read))

        self.losses = self._bag.losses()
        promised = max(self.frame_count, self._bag.promise.counts.get(self.topic, 0))
        if count < promised:
            self.losses.append(f"only {count} of {promised} frames could be read")
        elif self.losses:
            self.losses.append(f"{count} frames were read")


def _payload(read: Read, length: int | None) -> bytes:
    data = read(length)
    if not data.startswith(ZSTD_MAGIC):
        return data
    with zstandard.ZstdDecompressor().stream_reader(
        data if length is None else read(None)
    ) as plain:
        size = zstandard.frame_content_size(data) if length is None else length
        return plain.read(size if 0 <= size < _LARGEST_MESSAGE else _LARGEST_MESSAGE)


def _stamp(read: Read, is_ros1: bool) -> int:
    """Return zero, which stands for no stamp, if the message is too damaged to have one."""
    try:
        head = _payload(read, _STAMP_END)[:_STAMP_END]
        if is_ros1:
            head = _CDR_LITTLE_ENDIAN + head[4:]
        return nanoseconds(_ROS2.deserialize_cdr(head, "builtin_interfaces/msg/Time"))
    except Exception:
        return 0


def _decode(parse: Any, read: Read, needed: Size) -> Picture:
    try:
        message = parse(_payload(read, None))
    except FrameError:
        raise
    except Exception as error:  # The generated parsers meet damage with any error at all.
        raise FrameError(f"a damaged message: {one_line(error)}") from error
    return decode(message, needed)
