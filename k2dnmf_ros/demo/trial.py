"""Recording the synthetic runs as ROS 2 bags, with their labels files."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from k2dnmf_ros.camera.message import COMPRESSED_IMAGE
from k2dnmf_ros.demo.pool import SCENE_SECONDS, Pool
from k2dnmf_ros.evaluation.documents import write_csv
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET

FPS = 24
_START = 1_700_000_000 * 10**9


def record_run(path: Path, seed: int, seconds: float, progress: Progress) -> None:
    """Write one run as a bag of JPEG frames, replacing an earlier one."""
    shutil.rmtree(path, ignore_errors=True)
    store, pool, count = get_typestore(Stores.ROS2_HUMBLE), Pool(seed), round(seconds * FPS)
    with Writer(path, version=8, storage_plugin=StoragePlugin.SQLITE3) as writer:
        camera = writer.add_connection(
            "/camera/image/compressed", COMPRESSED_IMAGE, typestore=store
        )
        for index in range(count):
            time = _START + index * 10**9 // FPS
            stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time, 10**9))
            header = store.types["std_msgs/msg/Header"](stamp, "bow_camera")
            jpeg = cv2.imencode(".jpg", pool.frame(index / FPS), [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
            message = store.types[COMPRESSED_IMAGE](header, "jpeg", jpeg.ravel())
            writer.write(camera, time, store.serialize_cdr(message, COMPRESSED_IMAGE))
            progress(f"Rendering {path.name}", (index + 1) / count)


def write_labels(path: Path, runs: Sequence[str], seconds: float) -> None:
    """Label every scene of these runs."""
    rows = (
        (
            run,
            f"{start:g}",
            f"{min(start + SCENE_SECONDS, seconds):g}",
            TARGET if Pool.shows_target(start) else BACKGROUND,
        )
        for run in runs
        for start in np.arange(0, seconds, SCENE_SECONDS)
    )
    write_csv(path, ("recording", "start", "end", "label"), rows)
