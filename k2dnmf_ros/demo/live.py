"""Playing a recording in real time into a detector process, and noting what it says."""

import json
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import FULL_SIZE
from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.nodes.rehearsal import Rehearsal, child_process, detector_command, image_message
from k2dnmf_ros.recordings.opening import open_recording

_DETECTOR = "/k2dnmf_demo/k2dnmf_detector"


def play_live(
    path: Path, model: Path, on_flag: Callable[[float, bool], None]
) -> tuple[Array, Array, Array]:
    """Return the time, matching degree and flag of each sample that the detector published."""
    quoted_model = json.dumps(str(model), ensure_ascii=False)
    command = detector_command("-r", "__ns:=/k2dnmf_demo", "-p", f"model:={quoted_model}")
    with (
        closing(Rehearsal()) as ros,
        child_process(command) as process,
        open_recording(path) as recording,
    ):
        camera = ros.camera("/k2dnmf_demo/image")
        ros.listen_to_detector(_DETECTOR)
        ros.wait_until(camera.get_subscription_count, "the detector to subscribe")
        flags, is_up, start = ros.heard[f"{_DETECTOR}/detected"], False, time.monotonic()
        for frame in recording.frames():
            message = image_message(frame.decode(FULL_SIZE).pixels, frame.stamp)
            ros.spin_until(start + frame.time)
            camera.publish(message)
            if flags and flags[-1][1] != is_up:
                is_up = not is_up
                on_flag(flags[-1][0] - start, is_up)
        ros.spin_until(time.monotonic() + 0.2)
        results = ros.heard[f"{_DETECTOR}/matching_degree"]
        if process.poll() is not None or not results:
            raise K2dnmfError("the detector process gave no result: see its log above")

    times, degrees = np.array(results).T
    flag_times, states = np.array(flags).T
    nearest = np.abs(flag_times - times[:, None]).argmin(axis=1)
    return times - start, degrees, states[nearest] > 0
