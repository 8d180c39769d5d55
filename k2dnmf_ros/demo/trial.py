"""Recording the synthetic runs as ROS 2 bags, with their labels files."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from k2dnmf_ros.demo.bag_writer import write_frames
from k2dnmf_ros.demo.pool import SCENE_SECONDS, Pool
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.reports.tables import write_csv

FPS = 24


def record_run(path: Path, seed: int, seconds: float, progress: Progress) -> None:
    """Write one run as a bag of JPEG frames, replacing an earlier one."""
    shutil.rmtree(path, ignore_errors=True)
    pool, count = Pool(seed), round(seconds * FPS)

    def render(index: int) -> dict[str, object]:
        progress(f"Rendering {path.name}", (index + 1) / count)
        _, jpeg = cv2.imencode(".jpg", pool.frame(index / FPS), [cv2.IMWRITE_JPEG_QUALITY, 85])
        return {"format": "jpeg", "data": jpeg}

    with Writer(path, version=8, storage_plugin=StoragePlugin.SQLITE3) as writer:
        write_frames(writer, "/camera/image/compressed", map(render, range(count)), FPS)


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
