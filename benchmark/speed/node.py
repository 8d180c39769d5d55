"""The whole detector process at 24 fps, beside a bare subscriber and a plain ResNet-18 node."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Bool

from benchmark.networks import RESNET, onnx_file
from benchmark.procfs import cpu_seconds, peak_megabytes
from benchmark.synthetic import FULL_HD, VGA, frames
from benchmark.table import print_table
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.nodes.rehearsal import Rehearsal, child_process, detector_command, image_message

_PROFILE = Path(__file__).parents[2] / "config/fastdds_camera.xml"
_OUTPUT = "/k2dnmf_detector"
_WARM_UP = 4 * 24
_ROUNDS = 4
"""A shared machine's load drifts by more than the detector adds, so the two take turns."""


@dataclass(frozen=True)
class _Case:
    command: list[str]
    size: Size
    seconds: int = 15
    camera_profile: bool = True
    watched: bool = False


@dataclass(frozen=True)
class _Run:
    load: float
    """Percent of one core."""
    peak: float
    first_result: float
    latencies: list[float]

    @classmethod
    def of_all(cls, runs: list["_Run"]) -> "_Run":
        return cls(
            fmean(run.load for run in runs),
            max(run.peak for run in runs),
            max(run.first_result for run in runs),
            [each for run in runs for each in run.latencies],
        )

    def latency(self) -> str:
        return " / ".join(f"{1e3 * each:.1f}" for each in np.percentile(self.latencies, [50, 99]))


def run(scratch: Path) -> None:
    """Print the process table. The camera is reliable, and has the shipped profile unless said."""
    subscriber = [sys.executable, str(Path(__file__).with_name("subscriber.py"))]
    detector = detector_command("-p", f"model:={scratch / 'model.npz'}", "-p", "freeze_timeout:=0")
    columns = []
    for size in (VGA, FULL_HD):
        in_turn = [_Case(subscriber, size, 8), _Case(detector, size, 8)] * _ROUNDS
        runs = list(map(_with_a_new_camera, in_turn))
        bare, ours = _Run.of_all(runs[::2]), _Run.of_all(runs[1::2])
        added = [b.load - a.load for a, b in zip(runs[::2], runs[1::2], strict=True)]
        plain, watched, unaided = map(
            _with_a_new_camera,
            (
                _Case([*subscriber, str(onnx_file(RESNET))], size),
                _Case(detector, size, watched=True),
                _Case(detector, size, 30, camera_profile=False),
            ),
        )
        columns.append(
            {
                "": f"{size[0]}×{size[1]}",
                "bare subscriber, % of a core": f"{bare.load:.1f}",
                "detector": f"{ours.load:.1f} (+{ours.load - bare.load:.1f})",
                "added in a single round": f"{min(added):.1f} to {max(added):.1f}",
                "detector, debug image watched": f"{watched.load:.1f}",
                "plain ResNet-18 node": f"{plain.load:.1f}",
                "detector's share of that": f"{ours.load / plain.load:.2f}",
                "detector's peak MB": f"{ours.peak:.0f}",
                "the same, camera without the profile": f"{unaided.peak:.0f}",
                "first result, s after start": f"{ours.first_result:.2f}",
                "frame to flag, ms, median / 99%": ours.latency(),
                "the same, without the profile": unaided.latency(),
            }
        )
    header, *body = ([name, *(column[name] for column in columns)] for name in columns[0])
    print_table("The detector process at 24 fps", header, body)


def _with_a_new_camera(case: _Case) -> _Run:
    # A process reads its Fast DDS profile only once.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, case).result()


def _measure(case: _Case) -> _Run:
    environment = dict(os.environ)
    if case.camera_profile:
        os.environ["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(_PROFILE)
    message, sent = image_message(frames(True, case.size, 1)[0], 0), []
    with closing(Rehearsal()) as ros:
        environment |= {name: value for name, value in os.environ.items() if name[:4] == "ROS_"}
        camera = ros.camera("image")
        ros.listen(f"{_OUTPUT}/detected", Bool)
        ros.listen(f"{_OUTPUT}/valid", Bool)
        if case.watched:
            ros.listen(f"{_OUTPUT}/debug_image", Image)
        started = time.monotonic()
        with child_process(case.command, stderr=subprocess.DEVNULL, env=environment) as process:
            for index in range(_WARM_UP + 24 * case.seconds):
                if index == _WARM_UP:
                    cpu, since = cpu_seconds(process.pid), time.monotonic()
                stamp = 10**9 + round(index * 1e9 / 24)
                message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
                if index % 6 == 0:
                    sent.append(time.monotonic())
                camera.publish(message)
                ros.spin_until(started + (index + 1) / 24)
            load = 100 * (cpu_seconds(process.pid) - cpu) / (time.monotonic() - since)
            peak = peak_megabytes(process.pid)
            flags = np.array([at for at, _ in ros.heard[f"{_OUTPUT}/detected"] if at > since])
    first = next((at for at, valid in ros.heard[f"{_OUTPUT}/valid"] if valid), np.nan)
    latencies = flags - np.array(sent)[np.searchsorted(sent, flags) - 1]
    return _Run(load, peak, first - started, list(latencies))
