"""Writing camera frames into a bag."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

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
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    serialise = store.serialize_ros1 if is_ros1 else store.serialize_cdr
    connection = None
    for index, fields in enumerate(frames):
        kind = COMPRESSED_IMAGE if "format" in fields else IMAGE
        connection = connection or writer.add_connection(topic, kind, typestore=store)
        time = start + round(index * 1e9 / fps)
        when = store.types["builtin_interfaces/msg/Time"](*divmod(stamp(time), 10**9))
        sequence = {"seq": index} if is_ros1 else {}
        header = store.types["std_msgs/msg/Header"](stamp=when, frame_id="bow", **sequence)
        data = np.frombuffer(fields["data"], np.uint8)
        message = store.types[kind](**{**fields, "header": header, "data": data})
        writer.write(connection, time, serialise(message, kind))
