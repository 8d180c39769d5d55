"""1080p H.264 as a file and as a bag: `evaluate` beside FFmpeg alone, and reading from a time."""

import os
import shutil
import time
from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import av
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from benchmark.speed.timing import k2dnmf
from benchmark.synthetic import FULL_HD, frames
from benchmark.table import print_table
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.demo.bag_writer import write_frames
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.reading import samples_from
from k2dnmf_ros.recordings.video.decoder import prepare

FPS = 30
_BIT_RATE = 10_000_000
_LOOP = 2 * FPS
"""Frames that are encoded, with a keyframe each second as on a BlueROV, and then repeated."""


def _write_loop(path: Path, size: Size) -> None:
    with av.open(str(path), "w") as container:
        options = {"preset": "veryfast", "x264-params": f"bframes=0:keyint={FPS}:scenecut=0"}
        stream = container.add_stream("libx264", FPS, options, bit_rate=_BIT_RATE)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        for pixels in frames(True, size, _LOOP):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
        container.mux(stream.encode(None))


def h264_recordings(folder: Path, size: Size, count: int) -> Iterator[tuple[str, Path]]:
    """Write the same packets as a file, and then as each kind of bag in turn."""
    _write_loop(folder / "loop.h264", size)
    with av.open(str(folder / "loop.h264")) as loop, av.open(str(folder / "run.mp4"), "w") as file:
        stream = file.add_stream_from_template(loop.streams.video[0])
        pictures = [(bytes(each), each.is_keyframe) for each in loop.demux() if each.size]
        for number, (data, is_keyframe) in enumerate(islice(cycle(pictures), count)):
            packet: av.Packet[Any] = av.Packet(data)
            packet.stream, packet.is_keyframe = stream, is_keyframe
            packet.pts = packet.dts = number
            packet.time_base = Fraction(1, FPS)
            file.mux(packet)
    yield "MP4 file", folder / "run.mp4"
    for name, plugin in (("MCAP bag", StoragePlugin.MCAP), ("SQLite bag", StoragePlugin.SQLITE3)):
        messages = ({"format": "h264", "data": data} for data, _ in islice(cycle(pictures), count))
        with Writer(folder / "bag", version=9, storage_plugin=plugin) as writer:
            write_frames(writer, "/camera/h264", messages, FPS)
        yield name, folder / "bag"
        shutil.rmtree(folder / "bag")


def _ffmpeg_alone(path: Path) -> float:
    """Time decoding on the product's threads, with no conversion and no start-up."""
    start = time.perf_counter()
    with av.open(str(path)) as container:
        prepare(container.streams.video[0].codec_context)
        for _ in container.decode(video=0):
            pass
    return time.perf_counter() - start


def _seeking(path: Path, seconds: float) -> list[str]:
    """Time the first picture, opening included, and jumps to seeded places."""
    marks = [time.perf_counter()]
    with open_recording(path) as recording:
        for start in [0, *np.random.default_rng(0).uniform(0, seconds - 1, 20)]:
            next(samples_from(recording, start, 4, (960, 540)))
            marks.append(time.perf_counter())
    first, *jumps = 1e3 * np.diff(marks)
    return [f"{first:.0f}", f"{np.median(jumps):.0f}", f"{max(jumps):.0f}"]


def run(scratch: Path, size: Size = FULL_HD, seconds: float = 300, long: float = 3600) -> None:
    """Print both tables. The second needs 9 GB of scratch space."""
    folder = scratch / "video"
    folder.mkdir()
    rows = []
    for name, path in h264_recordings(folder, size, round(seconds * FPS)):
        os.sync()
        alone = _ffmpeg_alone(folder / "run.mp4")
        took, peak = k2dnmf("evaluate", scratch / "model.npz", "--target", path, "-o", folder)
        rows.append([name, f"{took:.1f} s", f"{alone:.1f} s", f"{took / alone:.2f}", f"{peak:.0f}"])
    header = ["recording", "evaluate", "FFmpeg alone", "ratio", "evaluate's peak MB"]
    print_table(f"{seconds:g} s of {size[1]}p H.264 at {FPS} fps", header, rows)

    rows = []
    for name, path in h264_recordings(folder, size, round(long * FPS)):
        os.sync()
        rows.append([name, *_seeking(path, long)])
    header = ["recording", "first picture", "median jump", "longest jump"]
    print_table(f"Reading {long:g} s of it from a given time, in ms", header, rows)
    shutil.rmtree(folder)
