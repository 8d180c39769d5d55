"""`k2dnmf label` on an hour of 1080p H.264: the waits for a picture, and the server's memory."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np

from benchmark.procfs import peak_megabytes
from benchmark.speed.video import FPS, h264_recordings
from benchmark.synthetic import FULL_HD
from benchmark.table import print_table
from k2dnmf_ros.camera.picture import Size

_KEY_PERIOD = 0.15
"""Seconds between a picture and the next press of an arrow key."""
_JUMPS, _STEPS = 20, 40
_PLAYED = 120.0
"""Seconds of footage that are run through without a pause, which fills the store of pictures."""


class _Page:
    """Asks for pictures as the page does. The browser's own drawing is not timed."""

    def __init__(self, address: str) -> None:
        self._address, self._opener = address, build_opener(ProxyHandler({}))
        self.time = 0.0

    def show(self, way: str, seconds: float) -> float:
        start = time.perf_counter()
        with self._opener.open(f"{self._address}recordings/0/sample/{way}?time={seconds}") as reply:
            self.time = json.load(reply)["time"]
        return time.perf_counter() - start

    def after_a_pause(self, way: str, seconds: float) -> float:
        time.sleep(_KEY_PERIOD)
        return self.show(way, seconds)


def _measure(path: Path, seconds: float) -> list[str]:
    command = [sys.executable, "-m", "k2dnmf_ros", "label", str(path), "--no-browser"]
    command += ["--labels", str(path.with_name("labels.csv"))]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page = _Page(server.stdout.readline().split()[-1])
            page.show("from", 0)
            first = time.perf_counter() - start
            places = np.random.default_rng(0).uniform(0, seconds - 1, _JUMPS)
            jumps = [page.after_a_pause("from", float(place)) for place in places]
            page.show("from", seconds / 2)
            on = [page.after_a_pause("after", page.time) for _ in range(_STEPS)]
            page.show("from", seconds / 3)
            back = [page.after_a_pause("before", page.time) for _ in range(_STEPS)]
            page.show("from", 0)
            while page.time < min(_PLAYED, seconds - 1):
                page.show("after", page.time)
            peak = peak_megabytes(server.pid)
        finally:
            server.terminate()
    waits = [f"{1e3 * np.median(each):.0f} ({1e3 * max(each):.0f})" for each in (on, back, jumps)]
    return [f"{1e3 * first:.0f}", *waits, f"{peak:.0f}"]


def run(scratch: Path, size: Size = FULL_HD, seconds: float = 3600) -> None:
    """Print the table. It needs 9 GB of scratch space."""
    rows = []
    for name, path in h264_recordings(scratch, size, round(seconds * FPS)):
        os.sync()
        rows.append([name, *_measure(path, seconds)])
    header = ["recording", "first picture, from launch", "step on", "step back", "jump", "peak MB"]
    title = f"The labelling page on {seconds:g} s of {size[1]}p H.264, in ms: median (longest)"
    print_table(title, header, rows)
