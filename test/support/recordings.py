"""Tiny real bags, videos and folders."""

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from k2dnmf_ros.camera.message import IMAGE
from k2dnmf_ros.camera.picture import FULL_SIZE
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.demo.bag_writer import START, serialised, write_frames
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.reading import read_through
from support.frames import raw


def numbered(count, size=(24, 32), first=0):
    """Noisy frames, which do not compress away, whose first pixel gives their number."""
    frames = np.random.default_rng(first).integers(0, 256, (count, *size, 3), np.uint8)
    frames[:, 0, 0] = np.arange(first, first + count)[:, None] % 256
    return list(frames)


def bag_writer(path, storage, zstd=None):
    if storage == "ros1":
        return rosbag1.Writer(path)
    writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
    if zstd:
        writer.set_compression(rosbag2.CompressionMode[zstd], rosbag2.CompressionFormat.ZSTD)
    return writer


def write_timed_bag(path, messages, storage="mcap"):
    """Write pairs of bag time and frame in this order. None is a message on another topic."""
    is_ros1 = storage == "ros1"
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    with bag_writer(path, storage) as writer:
        camera = writer.add_connection("/camera/image", IMAGE, typestore=store)
        log = writer.add_connection("/log", "std_msgs/msg/String", typestore=store)
        for time, frame in messages:
            if frame is None:
                writer.write(log, time, bytes(8))
            else:
                writer.write(camera, time, serialised(vars(raw(frame)), time, is_ros1))
    return path


def write_bag(path, topics, storage="sqlite3", fps=24, start=START, stamp=int, zstd=None):
    """`topics` maps names to frames or messages; a plain list goes on /camera/image."""
    writer = bag_writer(path, storage, zstd)
    topics = topics if isinstance(topics, dict) else {"/camera/image": topics}
    with writer:
        for topic, frames in topics.items():
            fields = (vars(raw(each) if isinstance(each, np.ndarray) else each) for each in frames)
            write_frames(writer, topic, fields, fps, start, stamp)
    return path


def write_video(path, frames, fps=24):
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter_fourcc(*"MJPG"), fps, frames[0].shape[1::-1]
    )
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def write_folder(path, frames):
    path.mkdir(parents=True)
    for index, frame in enumerate(frames):
        cv2.imwrite(str(path / f"{index}.png"), frame)
    return path


def read_all(path, topic=""):
    """Return the time and pixels of every frame, and the warnings."""
    notes = []
    with open_recording(path, topic) as recording:
        pairs = read_through(
            recording, lambda f: f.decode(FULL_SIZE), Sampler(4), no_progress, notes
        )
        return [(frame.time, picture.pixels.copy()) for frame, picture in pairs], notes


def read_numbers(path, topic=""):
    frames, notes = read_all(path, topic)
    return [int(pixels[0, 0, 0]) for _, pixels in frames], " ".join(notes)
