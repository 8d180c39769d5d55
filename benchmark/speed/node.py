"""The whole detector process at 24 fps, beside a bare subscriber and a plain ResNet-18 node."""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from subprocess import DEVNULL

import numpy as np
from geometry_msgs.msg import PointStamped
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


@dataclass(frozen=True)
class _Case:
    command: list[str]
    size: Size
    seconds: int = 15
    camera_profile: bool = True
    listened_to: tuple[str, type] | None = None
    """One more of the detector's topics, beside its flags."""
    beside: list[str] | None = None
    """A node that gets the same frames meanwhile. A shared machine drifts between runs."""


@dataclass(frozen=True)
class _Run:
    load: float
    """Percent of one core."""
    load_beside: float
    peak: float
    first_result: float
    latencies: list[float]

    def added(self) -> str:
        return f"{self.load - self.load_beside:.1f} ({self.load:.1f} less {self.load_beside:.1f})"

    def latency(self) -> str:
        return " / ".join(f"{1e3 * each:.1f}" for each in np.percentile(self.latencies, [50, 99]))


def run(scratch: Path) -> None:
    """Print the process table. The camera is reliable, and has the shipped profile unless said."""
    subscriber = [sys.executable, str(Path(__file__).with_name("subscriber.py"))]
    detector = detector_command("-p", f"model:={scratch / 'model.npz'}", "-p", "freeze_timeout:=0")
    columns = []
    for size in (VGA, FULL_HD):
        flags, placed, watched, ours, plain, unaided = map(
            _with_a_new_camera,
            (
                _Case(detector, size, 30, beside=subscriber),
                _Case(detector, size, listened_to=("position", PointStamped), beside=subscriber),
                _Case(detector, size, listened_to=("debug_image", Image), beside=subscriber),
                _Case(detector, size, 30),
                _Case([*subscriber, str(onnx_file(RESNET))], size),
                _Case(detector, size, 30, camera_profile=False),
            ),
        )
        columns.append(
            {
                "": f"{size[0]}×{size[1]}",
                "% of a core over the bare subscriber": flags.added(),
                "the same, with the position subscribed to": placed.added(),
                "the same, with the debug image watched": watched.added(),
                "detector alone, % of a core": f"{ours.load:.1f}",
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
        if case.listened_to:
            topic, kind = case.listened_to
            ros.listen(f"{_OUTPUT}/{topic}", kind)
        started = time.monotonic()
        with ExitStack() as stack:
            pids = [
                stack.enter_context(child_process(each, stderr=DEVNULL, env=environment)).pid
                for each in filter(None, [case.command, case.beside])
            ]
            for index in range(_WARM_UP + 24 * case.seconds):
                if index == _WARM_UP:
                    cpu, since = np.array(list(map(cpu_seconds, pids))), time.monotonic()
                stamp = 10**9 + round(index * 1e9 / 24)
                message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
                if index % 6 == 0:
                    sent.append(time.monotonic())
                camera.publish(message)
                ros.spin_until(started + (index + 1) / 24)
            loads = 100 * (list(map(cpu_seconds, pids)) - cpu) / (time.monotonic() - since)
            peak = peak_megabytes(pids[0])
            flags = np.array([at for at, _ in ros.heard[f"{_OUTPUT}/detected"] if at > since])
    first = next((at for at, valid in ros.heard[f"{_OUTPUT}/valid"] if valid), np.nan)
    latencies = flags - np.array(sent)[np.searchsorted(sent, flags) - 1]
    return _Run(loads[0], loads[1:].sum(), peak, first - started, list(latencies))
