"""Synthetic frames, bags and a model, for timing and soaking. They say nothing of accuracy."""

import os
from collections.abc import Iterable
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from k2dnmf_ros import Model, train
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.demo.bag_writer import START, write_frames
from k2dnmf_ros.demo.pool import Pool

VGA, FULL_HD = (640, 480), (1920, 1080)
FOUR_TARGETS = {"first": [0, 1, 2], "second": [0, 2, 1], "third": [1, 0, 2], "fourth": [2, 1, 0]}
"""The same props with their colour channels in four orders."""


def _times(is_target: bool) -> list[float]:
    return [8 * (index // 8) + 4 * is_target + index % 8 / 2 for index in range(199)]


@cache
def _scenes(is_target: bool) -> list[Array]:
    return list(map(Pool(0).frame, _times(is_target)))


def frames(is_target: bool, size: Size, count: int = 199) -> list[Array]:
    """Return different frames of one class, with sensor noise at their own resolution."""
    noise = np.random.default_rng(0).normal(0, 2, (size[1], size[0], 3)).astype(np.int16)
    scaled = (cv2.resize(frame, size) for frame in _scenes(is_target)[:count])
    return [cv2.add(frame, noise, dtype=cv2.CV_8U) for frame in scaled]


def fields(bgr: Array, encoding: str) -> dict[str, Any]:
    """Return an image message's fields. Bayer and YUV get plausible bytes, not true colours."""
    if encoding in ("jpeg", "png"):
        return {"format": encoding, "data": cv2.imencode(f".{encoding}", bgr)[1].tobytes()}
    height, width = bgr.shape[:2]
    step = width * {"bgr8": 3, "rgb8": 3, "bgra8": 4, "yuyv": 2, "mono16": 2}.get(encoding, 1)
    rows = height * 3 // 2 if encoding == "nv21" else height
    data = np.resize(bgr, rows * step).tobytes()
    layout = {"height": height, "width": width, "step": step, "is_bigendian": 0}
    return {**layout, "encoding": encoding, "data": data}


def record(
    path: Path,
    messages: Iterable[dict[str, Any]],
    seconds: float,
    fps: float = 24,
    storage: str = "mcap",
    start: int = START,
) -> Path:
    """Write a bag that loops over the messages. `storage` may end in "+zstd"."""
    writer = Writer(path, version=9, storage_plugin=StoragePlugin[storage.split("+")[0].upper()])
    if storage.endswith("+zstd"):
        writer.set_compression(CompressionMode.FILE, CompressionFormat.ZSTD)
    with writer:
        write_frames(writer, "/camera", islice(cycle(messages), round(seconds * fps)), fps, start)
    os.sync()  # Or writing the bag out would be timed along with what reads it.
    return path


def trained_model(seed: int = 0) -> Model:
    """Train a default model of one target, with no boxes."""
    labels = [True] * len(_scenes(True)) + [False] * len(_scenes(False))
    return train(images=_scenes(True) + _scenes(False), labels=labels, seed=seed)


def model_of_four() -> Model:
    """Train a default model of four targets, with boxes."""
    images, labels, pool = list(_scenes(False)), list[object](["background"] * 199), Pool(0)
    for name, order in FOUR_TARGETS.items():
        images += [np.ascontiguousarray(frame[..., order]) for frame in _scenes(True)[:60]]
        labels += [{name: list(pool.boxes(time).values())} for time in _times(True)[:60]]
    return train(images=images, labels=labels, force=True)
