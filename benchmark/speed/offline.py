"""`k2dnmf evaluate` and `inspect` on every kind of recording, and `--help`."""

import shutil
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2

from benchmark.speed import video
from benchmark.speed.timing import k2dnmf
from benchmark.synthetic import FULL_HD, VGA, fields, frames, record
from benchmark.table import print_table
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.demo.bag_writer import START


def _bag(
    size: Size, encoding: str, storage: str, path: Path, seconds: float, start: int = START
) -> Path:
    messages = [fields(frame, encoding) for frame in frames(True, size, 13)]
    return record(path, messages, seconds, storage=storage, start=start)


def _split(path: Path, seconds: float) -> Path:
    for part in range(12):
        start = START + round(part * seconds / 12 * 1e9)
        bag = _bag(VGA, "bgr8", "mcap", path / str(part), seconds / 12, start)
        next(bag.glob("*.mcap")).rename(path / f"split_{part}.mcap")
    return path


def _video(path: Path, seconds: float) -> Path:
    path.mkdir()
    writer = cv2.VideoWriter(str(path / "run.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 24, VGA)
    for frame in islice(cycle(frames(True, VGA)), round(24 * seconds)):
        writer.write(frame)
    writer.release()
    return path / "run.mp4"


_CASES: list[tuple[str, float, Callable[[Path, float], Path]]] = [
    ("640×480 raw, MCAP", 180, partial(_bag, VGA, "bgr8", "mcap")),
    ("640×480 raw, SQLite", 180, partial(_bag, VGA, "bgr8", "sqlite3")),
    ("640×480 raw, 12 files", 180, _split),
    ("640×480 raw, zstd", 60, partial(_bag, VGA, "bgr8", "mcap+zstd")),
    ("640×480 JPEG", 3600, partial(_bag, VGA, "jpeg", "mcap")),
    ("640×480 MPEG-4 video", 180, _video),
    ("160×120 raw", 10, partial(_bag, (160, 120), "bgr8", "mcap")),
    ("1080p raw", 30, partial(_bag, FULL_HD, "bgr8", "mcap")),
    ("4K JPEG", 60, partial(_bag, (3840, 2160), "jpeg", "mcap")),
]


def run(scratch: Path) -> None:
    """Print the offline table. The recordings are in the page cache, so the disk is not timed."""
    rows = []
    for name, seconds, make in _CASES:
        path = make(scratch / "recording", seconds)
        evaluating, peak = k2dnmf(
            "evaluate", scratch / "model.npz", "--target", path, "-o", scratch
        )
        inspecting, _ = k2dnmf("inspect", path, "--sheet", scratch / "sheet.png")
        speeds = (f"{took:.1f} s, {seconds / took:.0f}×" for took in (evaluating, inspecting))
        rows.append([name, f"{seconds:g} s", *speeds, f"{peak:.0f}"])
        shutil.rmtree(scratch / "recording")
    header = ["recording, 24 fps", "length", "evaluate", "inspect --sheet", "evaluate's peak MB"]
    print_table("Offline, as a multiple of real time", header, rows)
    video.run(scratch)
    print(f"\nk2dnmf --help: {min(k2dnmf('--help')[0] for _ in range(3)):.2f} s")
