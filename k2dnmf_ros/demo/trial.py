"""Recording the synthetic runs as ROS 2 bags, with their labels files."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from k2dnmf_ros.demo.bag_writer import write_frames
from k2dnmf_ros.demo.pool import SCENE_SECONDS, Pool
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.labels import BACKGROUND
from k2dnmf_ros.reports.tables import write_csv

FPS = 24
_BOXED_AGES = (0.5, 3.5)
"""Seconds into a scene."""


def record_run(path: Path, seed: int, seconds: float, progress: Progress) -> None:
    """Write one run as a bag of JPEG frames, replacing an earlier one."""
    shutil.rmtree(path, ignore_errors=True)
    pool, count = Pool(seed), round(seconds * FPS)

    def render(index: int) -> dict[str, object]:
        progress(f"Rendering {path.name}", (index + 1) / count)
        time = index / FPS
        # The white balance wanders, or a frame's mean colour would give the targets away.
        gains = 1 + np.array([-0.04, 0, 0.12]) * np.sin(0.5 * time + seed)
        frame = cv2.transform(pool.frame(time), np.diag(gains))
        _, jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])
        return {"format": "jpeg", "data": jpeg}

    with Writer(path, version=8, storage_plugin=StoragePlugin.SQLITE3) as writer:
        write_frames(writer, "/camera/image/compressed", map(render, range(count)), FPS)


def write_labels(path: Path, seeds: Mapping[str, int], seconds: float) -> None:
    """Label every scene of these runs, and box its targets in two of its samples."""
    rows = (row for run, seed in seeds.items() for row in _rows(run, Pool(seed), seconds))
    write_csv(path, ("recording", "start", "end", "label", "left", "top", "right", "bottom"), rows)


def _rows(run: str, pool: Pool, seconds: float) -> Iterator[tuple[str, ...]]:
    for start in np.arange(0, seconds, SCENE_SECONDS).tolist():
        end = min(start + SCENE_SECONDS, seconds)
        for name in pool.targets(start) or [BACKGROUND]:
            yield run, f"{start:g}", f"{end:g}", name
        for time in (start + age for age in _BOXED_AGES if start + age < end):
            for name, box in pool.boxes(time).items():
                yield run, f"{time:g}", "", name, *(f"{edge:.3f}" for edge in box)
