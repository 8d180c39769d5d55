"""Twenty minutes of faults against a real detector process: python -m benchmark.soak."""

import argparse
import random
import sys
import time
from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3Stamped
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from benchmark.procfs import own_megabytes
from benchmark.synthetic import VGA, fields, frames, trained_model
from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.nodes.rehearsal import Rehearsal, child_process, detector_command
from k2dnmf_ros.settings import DetectorSettings

_NODE = "/k2dnmf_detector"
_ALLOWED_GROWTH = 5.0
_ALLOWED_DELAY = DetectorSettings().frame_timeout + 0.5
_ALLOWED_STALENESS = 3.0
_BAD_VALUES = ("~models/gate.npz", "/dev/zero", "x" * 5000, float("nan"), -1, [1.0], None)
_CALIBRATION = CameraInfo(
    width=VGA[0], height=VGA[1], k=[500.0, 0.0, 320.0, 0.0, 500.0, 240.0, 0.0, 0.0, 1.0]
)
# Large best-effort frames are mostly lost, which would turn the soak into a wait.
_CAMERAS = (
    (VGA, "bgr8", True),
    ((320, 240), "bgr8", False),
    (VGA, "jpeg", True),
    (VGA, "jpeg", False),
)


class Soak:
    """A camera that shows the target at 24 fps, and the things that go wrong with it."""

    def __init__(self, ros: Rehearsal, models: list[Path]) -> None:
        self._ros, self._models = ros, models
        self._rng = random.Random(0)
        self._camera: Any = None
        self._stamp, self._restarts = 1_750_000_000 * 10**9, 0
        self.delays: list[float] = []
        self._fresh_times: list[float] = []
        self._lens = ros.node.create_publisher(CameraInfo, "camera_info", 1)
        self._start_camera()

    def is_up(self) -> bool:
        """Return the latest flag."""
        return bool(self._ros.heard[f"{_NODE}/detected"][-1][1])

    def recover(self) -> None:
        """Play good frames, and insist that the flag comes back."""
        for _ in range(5):
            self._play(self._good, 48)
            if self.is_up():
                return
        raise K2dnmfError("the flag did not come back within 10 s")

    def staleness(self) -> float:
        """Return the longest that the flag was heard up after the last fresh picture."""
        times, flags = np.array(self._ros.heard[f"{_NODE}/detected"]).T
        # A flag stands until the next message replaces it.
        ends, fresh = times[1:][flags[:-1] > 0], np.array(self._fresh_times)
        return float(np.max(ends - fresh[np.searchsorted(fresh, ends) - 1]))

    def camera_restart(self) -> None:
        """Lose the camera with the flag up; it returns with another type or QoS."""
        self._ros.node.destroy_publisher(self._camera)
        self._ros.wait_until(lambda: not self.is_up(), "the flag to drop", patience=10)
        self.delays.append(time.monotonic() - self._fresh_times[-1])
        self._start_camera()

    def time_jump(self) -> None:
        """Jump up to an hour either way."""
        self._stamp += self._rng.randint(-3600, 3600) * 10**9

    def frozen_stamps(self) -> None:
        """Stop the stamps for a second."""
        self._play(self._good, 24, step=0)

    def corrupt_frames(self) -> None:
        """Send cut-off or random bytes, for a moment or for long enough to blind it."""
        data = self._fields["data"]
        damaged = self._rng.choice(
            [data[: self._rng.randrange(len(data))], self._rng.randbytes(999)]
        )
        self._play([self._message(damaged)], self._rng.choice([1, 7, 36]), is_fresh=False)

    def frozen_picture(self) -> None:
        """Resend one picture under new stamps, with or without a running clock."""
        texts = self._rng.choice([[""], [f"12:00:{second:02}" for second in range(7)]])
        self._play([self._frame(self._scene, text) for text in texts], 108, is_fresh=False)
        self._expect("is frozen")

    def lights_out(self) -> None:
        """Send video black, with noise and a clock."""
        dark = np.full_like(self._scene, 16)
        self._play(
            [self._frame(self._noisy(dark), f"12:00:0{i}") for i in range(7)], 84, is_fresh=False
        )
        self._expect("is black")

    def growing_lag(self) -> None:
        """Stamp by the wall clock, fall 2.5 s behind it, and catch up."""
        self._stamp = time.time_ns()
        # So soon after other jumps, this one makes the detector distrust the stamps for 5 s.
        self._play(self._good, 156)
        self._play(self._good, 120, step=10**9 // 48)
        self._expect("has grown")
        self._stamp = time.time_ns()

    def second_publisher(self) -> None:
        """Share the topic with a camera whose clock is 0.3 s behind."""
        first, count = self._camera, len(self._ros.heard[f"{_NODE}/detected"])
        second = self._ros.node.create_publisher(first.msg_type, "image", first.qos_profile)
        start = time.monotonic()
        for self._camera, step in islice(cycle([(second, -28 * 10**7), (first, 36 * 10**7)]), 96):
            self._play(self._good, 1, step)
        self._ros.node.destroy_publisher(second)
        self._expect("publishers")
        rate = (len(self._ros.heard[f"{_NODE}/detected"]) - count) / (time.monotonic() - start)
        if rate > 1.5 * DetectorSettings().rate:
            raise K2dnmfError(f"two publishers drove the output to {rate:.1f} Hz")

    def bad_parameter(self) -> None:
        """Give every parameter a value that none may have."""
        for name in DetectorSettings.specs():
            value = self._rng.choice(_BAD_VALUES)
            if self._ros.set_parameter(_NODE, name, value).successful:
                raise K2dnmfError(f"{name} took the value {value!r}")

    def model_swap(self) -> None:
        """Swap the model, or fail to."""
        path = self._rng.choice(self._models)
        if self._ros.set_parameter(_NODE, "model", str(path)).successful == (path.stem == "cut"):
            raise K2dnmfError(f"the swap to {path.name} had the wrong outcome")

    def _start_camera(self) -> None:
        size, encoding, reliable = _CAMERAS[self._restarts % len(_CAMERAS)]
        self._restarts += 1
        self._scene, self._encoding = frames(True, size, 3)[2], encoding
        self._fields = fields(self._scene, encoding)
        # A prime number of them, so that the samples go through them all.
        self._good = cycle([self._frame(self._noisy(self._scene)) for _ in range(13)])
        self._camera = self._ros.camera("image", type(next(self._good)), reliable=reliable)

    def _noisy(self, pixels: Any) -> Any:
        noise = np.random.default_rng(self._rng.getrandbits(32)).integers(0, 6, pixels.shape, "u1")
        return cv2.add(pixels, noise)

    def _frame(self, pixels: Any, caption: str = "") -> Any:
        pixels = cv2.putText(
            pixels.copy(), caption, (8, 24), cv2.FONT_HERSHEY_PLAIN, 1.5, (255,) * 3, 2
        )
        return self._message(fields(pixels, self._encoding)["data"])

    def _message(self, data: bytes) -> Any:
        kind = CompressedImage if "format" in self._fields else Image
        return kind(**self._fields | {"data": array("B", bytes(data))})

    def _play(
        self, messages: Iterable[Any], count: int, step: int = 10**9 // 24, *, is_fresh: bool = True
    ) -> None:
        start = time.monotonic()
        for index, message in enumerate(islice(cycle(messages), count)):
            self._stamp += step
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(self._stamp, 10**9)
            if is_fresh:
                self._fresh_times.append(time.monotonic())
            self._camera.publish(message)
            self._lens.publish(_CALIBRATION)
            self._ros.spin_until(start + (index + 1) / 24)

    def _expect(self, words: str) -> None:
        """Insist that the diagnostics have named the fault."""
        said = [each.status[0].message for each in self._ros.values("/diagnostics")[-3:]]
        if not any(words in message for message in said):
            raise K2dnmfError(f"the diagnostics never said {words!r}, but {said}")


def main() -> int:
    """Soak, print the figures, and fail if one is out of bounds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    seconds = 60 * parser.parse_args().minutes
    with TemporaryDirectory() as scratch, closing(Rehearsal()) as ros:
        models = [Path(scratch) / f"{name}.npz" for name in ("a", "b", "cut")]
        for seed, path in enumerate(models[:2]):
            trained_model(seed).save(path)
        models[2].write_bytes(models[0].read_bytes()[:100_000])
        with child_process(detector_command("-p", f"model:={models[0]}")) as process:
            ros.listen_to_detector(_NODE)
            ros.listen("/diagnostics", DiagnosticArray)
            ros.listen(f"{_NODE}/bearing", Vector3Stamped)
            soak, counts, memory = Soak(ros, models), Counter[str](), []
            faults = [soak.camera_restart, soak.time_jump, soak.frozen_stamps]
            faults += [soak.corrupt_frames, soak.model_swap, soak.frozen_picture]
            faults += [soak.lights_out, soak.growing_lag, soak.second_publisher, soak.bad_parameter]
            # Memory is measured once every kind of camera has had its buffers.
            for fault in [soak.model_swap, soak.second_publisher, soak.camera_restart] * len(
                _CAMERAS
            ):
                soak.recover()
                fault()
            rng, start = random.Random(0), time.monotonic()
            while time.monotonic() - start < seconds:
                for fault in rng.sample(faults, len(faults)):
                    soak.recover()
                    memory.append(own_megabytes(process.pid))
                    fault()
                    counts[fault.__name__.replace("_", " ")] += 1
            survived = process.poll() is None

    growth, slowest = max(memory) - min(memory), max(soak.delays)
    print(
        f"{seconds / 60:g} minutes:",
        ", ".join(f"{count} × {name}" for name, count in counts.items()),
    )
    print(f"Survived: {survived}, and then exited with {process.returncode}")
    print(f"Memory after warm-up: {min(memory):.1f} to {max(memory):.1f} MB")
    print("Memory round by round:", *(f"{each:.1f}" for each in memory[:: len(faults)]))
    print(f"Flag down after a camera loss: at most {slowest:.2f} s")
    print(f"Flag up after the last fresh picture: at most {soak.staleness():.2f} s")
    bearings = len(ros.heard[f"{_NODE}/bearing"])
    print(f"Bearings: {bearings}")
    passed = (
        survived
        and bearings
        and not process.returncode
        and growth <= _ALLOWED_GROWTH
        and slowest <= _ALLOWED_DELAY
        and soak.staleness() <= _ALLOWED_STALENESS
    )
    print("PASS" if passed else "FAIL")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
