"""Which topics carry a camera, and how their messages are parsed."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import zstandard
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from k2dnmf_ros.camera.message import COMPRESSED_IMAGE, IMAGE, nanoseconds
from k2dnmf_ros.camera.picture import MAX_PIXELS
from k2dnmf_ros.errors import FrameError, one_line

Read = Callable[[int | None], bytes]
"""Reads at least that many leading bytes of a message, or all of it for None."""

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
CDR, ROS1 = "cdr", "ros1"
_STAMP_END = 12
"""In ROS 1 and 2 alike the stamp follows four bytes: the sequence number, or the CDR header."""
_CDR_LITTLE_ENDIAN = b"\0\1\0\0"
_LARGEST_MESSAGE = 8 * MAX_PIXELS + (1 << 20)

_HEADER = "std_msgs/Header header"
_VIDEO_TYPES = {
    "CompressedVideo$": "builtin_interfaces/Time timestamp,string frame_id,uint8[] data,"
    "string format",
    "FFMPEGPacket$": f"{_HEADER},int32 width,int32 height,string encoding,uint64 pts,uint8 flags,"
    "bool is_bigendian,uint8[] data",
    "^h264_msgs/msg/Packet$": f"{_HEADER},int64 seq,uint8[] data",
    "(?i)(h26[45]|hevc).*(packet|frame|image|video)": f"{_HEADER},uint8[] data",
}
"""Patterns of type names, and their fields for a bag that carries no definitions (Humble's)."""


@dataclass(frozen=True)
class Topic:
    """A topic, as a storage file declares it."""

    name: str
    declared_type: str
    encoding: str
    definition: str = ""

    @property
    def type(self) -> str:
        """The type in ROS 2's spelling, whether it was `pkg/Name` or `pkg.Name`."""
        parts = re.split(r"[/.]|::", self.declared_type)
        return f"{parts[0]}/msg/{parts[-1]}"

    @property
    def is_video_type(self) -> bool:
        """Whether its messages can only be video. A CompressedImage may be video too."""
        return any(re.search(pattern, self.type) for pattern in _VIDEO_TYPES)

    @property
    def is_camera(self) -> bool:
        """Whether it has pictures, in a serialisation that can be read."""
        is_image = self.type in (IMAGE, COMPRESSED_IMAGE)
        return self.encoding in (CDR, ROS1) and (is_image or self.is_video_type)


def parse(topic: Topic, read: Read) -> Any:
    """Return the whole message, or raise FrameError."""
    try:
        return _parser(topic)(_payload(read, None))
    except FrameError:
        raise
    except Exception as error:  # The generated parsers meet damage with any error at all.
        raise FrameError(f"a damaged message: {one_line(error)}") from error


def image_stamp(topic: Topic, read: Read) -> int:
    """Read only an image's stamp. Zero, which stands for no stamp, if it is too damaged."""
    try:
        head = _payload(read, _STAMP_END)[:_STAMP_END]
        if topic.encoding == ROS1:
            head = _CDR_LITTLE_ENDIAN + head[4:]
        return nanoseconds(_standard(CDR).deserialize_cdr(head, "builtin_interfaces/msg/Time"))
    except Exception:
        return 0


def video_stamp(message: Any) -> int:
    """Return the stamp of a parsed video message, or zero if it has none."""
    header = getattr(message, "header", None)
    stamp = getattr(header, "stamp", None) or getattr(message, "timestamp", None)
    return nanoseconds(stamp) if stamp and hasattr(stamp, "nanosec") else 0


@cache
def _standard(encoding: str) -> Typestore:
    return get_typestore(Stores.ROS1_NOETIC if encoding == ROS1 else Stores.ROS2_HUMBLE)


@cache
def _parser(topic: Topic) -> Callable[[bytes], Any]:
    # Image and CompressedImage are the same in every distribution. The video types are not.
    store = _video_store(topic) if topic.is_video_type else _standard(topic.encoding)
    deserialize = store.deserialize_ros1 if topic.encoding == ROS1 else store.deserialize_cdr
    return partial(deserialize, typename=topic.type)


def _video_store(topic: Topic) -> Typestore:
    known = next(text for pattern, text in _VIDEO_TYPES.items() if re.search(pattern, topic.type))
    types = get_types_from_msg(known.replace(",", "\n"), topic.type)
    with suppress(Exception):  # The bag's own definition is absent, in IDL, or garbled.
        carried = get_types_from_msg(topic.definition, topic.type)
        if "data" in dict(carried[topic.type][1]):
            types = carried
    standard = _standard(topic.encoding).fielddefs
    store = get_typestore(Stores.EMPTY)
    store.register(types | {"std_msgs/msg/Header": standard["std_msgs/msg/Header"]})
    return store


def _payload(read: Read, length: int | None) -> bytes:
    data = read(length)
    if not data.startswith(ZSTD_MAGIC):
        return data
    with zstandard.ZstdDecompressor().stream_reader(
        data if length is None else read(None)
    ) as plain:
        size = zstandard.frame_content_size(data) if length is None else length
        return plain.read(size if 0 <= size < _LARGEST_MESSAGE else _LARGEST_MESSAGE)
