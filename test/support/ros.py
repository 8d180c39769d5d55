"""Real node processes, and a camera and a listener on real DDS."""

import itertools
import time
from array import array
from contextlib import ExitStack

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import CompressedImage, Image

from k2dnmf_ros.nodes.rehearsal import child_process, detector_command
from support.frames import background_frame, raw, target_frame

_NUMBERS, _SPECKS = itertools.count(), itertools.count()


def ros_message(fields):
    kind = CompressedImage if hasattr(fields, "format") else Image
    return kind(**vars(fields) | {"data": array("B", fields.data)})


TARGET, BACKGROUND = ros_message(raw(target_frame())), ros_message(raw(background_frame()))


class Vehicle(ExitStack):
    """A namespace of its own, with detectors and one camera at a time."""

    def __init__(self, ros, folder):
        super().__init__()
        self.ros, self.folder = ros, folder
        self.namespace = f"/auv{next(_NUMBERS)}"
        self.topic = f"{self.namespace}/bow"
        self.name = f"{self.namespace}/k2dnmf_detector"
        self.publisher, self.stamp = None, 1_750_000_000 * 10**9
        self._last_sent = None
        self.listen("/diagnostics", DiagnosticArray)
        self.callback(self.stop_camera)

    def listen(self, topic, kind):
        self.callback(self.ros.node.destroy_subscription, self.ros.listen(topic, kind))

    def run(self, command, **options):
        log = self.enter_context((self.folder / "log").open("a"))
        return self.enter_context(child_process(command, stdout=log, stderr=log, **options))

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(
        self, model, name="k2dnmf_detector", humble_executor=False, wrap=(), patch="", **parameters
    ):
        remaps = [f"__ns:={self.namespace}", f"__node:={name}", f"image:={self.topic}"]
        words = [word for remap in remaps for word in ("-r", remap)]
        for key, value in {"model": model, **parameters}.items():
            words += ["-p", f"{key}:={value}"]
        command = detector_command(*words)
        if humble_executor:
            patch += "import sys; sys.modules['rclpy.experimental'] = None"
        command[2] = f"{patch}\n{command[2]}"
        process = self.run([*wrap, *command])
        self.ros.listen_to_detector(f"{self.namespace}/{name}")
        return process

    def start_camera(self, kind=Image, reliable=True):
        self.stop_camera()
        self.publisher = self.ros.camera(self.topic, kind, reliable=reliable)
        self.ros.wait_until(self.publisher.get_subscription_count, "a subscriber")
        self.wait(0.2)  # The subscriber finds the camera a little later, and cannot be asked.

    def stop_camera(self):
        if self.publisher:
            self.ros.node.destroy_publisher(self.publisher)
            self.publisher = None

    def play(self, messages, speed=1.0, stamped=True, frozen=False):
        """A repeated raw frame gets a speck of sensor noise, unless the camera is `frozen`."""
        start = time.monotonic()
        for index, message in enumerate(messages):
            stamp = self.stamp + round(index * 1e9 / 24) if stamped else 0
            self._send(message, stamp, frozen)
            self.ros.spin_until(start + (index + 1) / 24 / speed)
        self.stamp += round(len(messages) * 1e9 / 24)

    def step(self, message, seconds):
        """Send one frame that must be a sample, and wait for its result, however busy the CPU."""
        count = len(self.values("control_limit"))
        self.stamp += round(seconds * 1e9)
        self._send(message, self.stamp, frozen=False)
        self.ros.wait_until(lambda: len(self.values("control_limit")) > count, "a result")

    def _send(self, message, stamp, frozen):
        message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
        is_repeat, self._last_sent = message is self._last_sent, message
        if frozen or not is_repeat or not isinstance(message, Image) or len(message.data) < 10**5:
            self.publisher.publish(message)
            return
        rows = np.frombuffer(message.data, np.uint8).reshape(message.height, -1)
        speck = rows[len(rows) // 2 :, next(_SPECKS) % 29 * (message.step // 32) :]
        speck = speck[: len(rows) // 40, : message.step // 40]
        speck ^= 2
        self.publisher.publish(message)
        speck ^= 2

    def show(self, message, until, **options):
        """Keep the camera on one picture until something is so."""
        for _ in range(80):
            self.play([message] * 6, **options)
            if until():
                return
        raise AssertionError(f"it never happened; the log:\n{self.log}")

    def wait(self, seconds):
        self.ros.spin_until(time.monotonic() + seconds)

    def values(self, output):
        return self.ros.values(f"{self.name}/{output}")

    def is_up(self):
        return self.values("detected")[-1]

    def is_down(self):
        return not self.is_up()

    def statuses(self):
        arrays = self.ros.values("/diagnostics")
        statuses = [status for each in arrays for status in each.status]
        return [s for s in statuses if s.hardware_id == self.topic and "k2dnmf_detector:" in s.name]

    def says(self, words):
        return lambda: any(words in status.message for status in self.statuses()[-1:])

    def client(self, kind, service):
        client = self.ros.node.create_client(kind, f"{self.name}/{service}")
        self.callback(self.ros.node.destroy_client, client)
        self.ros.wait_until(client.service_is_ready, service)
        return client

    def set(self, name, value):
        return self.ros.set_parameter(self.name, name, value)
