"""The whole detector process at 24 fps, beside a bare subscriber and a plain ResNet-18 node."""

import os
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Bool

from benchmark.networks import RESNET18, resnet18
from benchmark.procfs import cpu_seconds, megabytes
from benchmark.synthetic import FULL_HD, VGA, frames
from benchmark.table import print_table
from k2dnmf_ros.nodes.rehearsal import Rehearsal, child_process, detector_command, image_message

_SECONDS, _LATENCY_SECONDS = 15, 60
_OUTPUT = "/k2dnmf_detector"


@dataclass(frozen=True)
class _Run:
    load: float
    """Percent of one core."""
    peak: float
    first_result: float
    latencies: list[float]


def run(scratch: Path) -> None:
    """Print the process table. The camera is reliable, so every frame is received."""
    resnet18()  # Exports the network, the first time.
    subscriber = [sys.executable, str(Path(__file__).with_name("subscriber.py"))]
    detector = detector_command("-p", f"model:={scratch / 'model.npz'}")
    rows = []
    with closing(Rehearsal()) as ros:
        ros.listen(f"{_OUTPUT}/detected", Bool)
        ros.listen(f"{_OUTPUT}/valid", Bool)
        for size in (VGA, FULL_HD):
            message = image_message(frames(True, size, 1)[0], 0)
            bare = _measure(ros, subscriber, message, _SECONDS)
            ours = _measure(ros, detector, message, _LATENCY_SECONDS if size == VGA else _SECONDS)
            plain = _measure(ros, [*subscriber, str(RESNET18)], message, _SECONDS)
            viewer = ros.listen(f"{_OUTPUT}/debug_image", Image)
            watched = _measure(ros, detector, message, _SECONDS)
            ros.node.destroy_subscription(viewer)
            rows.append(
                {
                    "": f"{size[0]}×{size[1]}",
                    "bare subscriber, % of a core": f"{bare.load:.1f}",
                    "detector": f"{ours.load:.1f} (+{ours.load - bare.load:.1f})",
                    "detector, debug image watched": f"{watched.load:.1f}",
                    "plain ResNet-18 node": f"{plain.load:.1f}",
                    "detector's share of that": f"{ours.load / plain.load:.2f}",
                    "detector's peak MB": f"{ours.peak:.0f}",
                    "first result, s after start": f"{ours.first_result:.2f}",
                    "frame to flag, median ms": f"{1e3 * np.median(ours.latencies):.1f}",
                    "frame to flag, 99%": f"{1e3 * np.percentile(ours.latencies, 99):.1f}",
                }
            )
    header, *body = ([name, *(row[name] for row in rows)] for name in rows[0])
    print_table("The detector process at 24 fps", header, body)


def _measure(ros: Rehearsal, command: list[str], message: Any, seconds: int) -> _Run:
    camera, warm_up, sent = ros.camera("image"), 4 * 24, []
    ros.heard.clear()
    # A Fast DDS profile given to this benchmark is meant for its camera alone.
    environment = {k: v for k, v in os.environ.items() if k != "FASTRTPS_DEFAULT_PROFILES_FILE"}
    started = time.monotonic()
    with child_process(command, stderr=subprocess.DEVNULL, env=environment) as process:
        for index in range(warm_up + 24 * seconds):
            if index == warm_up:
                cpu, since = cpu_seconds(process.pid), time.monotonic()
            stamp = 10**9 + round(index * 1e9 / 24)
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
            if index % 6 == 0:
                sent.append(time.monotonic())
            camera.publish(message)
            ros.spin_until(started + (index + 1) / 24)
        load = 100 * (cpu_seconds(process.pid) - cpu) / (time.monotonic() - since)
        peak = megabytes(process.pid, "VmHWM")
        flags = np.array([at for at, _ in ros.heard[f"{_OUTPUT}/detected"] if at > since])
    ros.node.destroy_publisher(camera)
    first = next((at for at, valid in ros.heard[f"{_OUTPUT}/valid"] if valid), np.nan)
    latencies = flags - np.array(sent)[np.searchsorted(sent, flags) - 1]
    return _Run(load, peak, first - started, list(latencies))
