"""Writing camera frames into a bag."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from k2dnmf_ros.camera.message import COMPRESSED_IMAGE, IMAGE

START = 1_750_000_000 * 10**9


def write_frames(
    writer: rosbag1.Writer | rosbag2.Writer,
    topic: str,
    frames: Iterable[Mapping[str, Any]],
    fps: float,
    start: int = START,
    stamp: Callable[[int], int] = int,
) -> None:
    """Write each frame, given as an image message's fields. `stamp` maps bag time to the header."""
    is_ros1 = isinstance(writer, rosbag1.Writer)
    connection = None
    for index, fields in enumerate(frames):
        connection = connection or writer.add_connection(
            topic, _kind(fields), typestore=_store(is_ros1)
        )
        time = start + round(index * 1e9 / fps)
        writer.write(connection, time, serialised(fields, stamp(time), is_ros1))


def serialised(fields: Mapping[str, Any], stamp: int, is_ros1: bool) -> bytes:
    """Serialise an Image or a CompressedImage, given its fields but for the header."""
    store, kind = _store(is_ros1), _kind(fields)
    when = store.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
    sequence = {"seq": 0} if is_ros1 else {}
    header = store.types["std_msgs/msg/Header"](stamp=when, frame_id="bow", **sequence)
    data = np.frombuffer(fields["data"], np.uint8)
    message = store.types[kind](**{**fields, "header": header, "data": data})
    return bytes((store.serialize_ros1 if is_ros1 else store.serialize_cdr)(message, kind))


def _kind(fields: Mapping[str, Any]) -> str:
    return COMPRESSED_IMAGE if "format" in fields else IMAGE


@cache
def _store(is_ros1: bool) -> Typestore:
    return get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
