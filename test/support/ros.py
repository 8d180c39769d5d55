"""Real node processes, and a camera and a listener on real DDS."""

import itertools
import time
from array import array
from contextlib import ExitStack

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import CompressedImage, Image

from k2dnmf_ros.nodes.rehearsal import child_process, detector_command
from support.frames import background_frame, raw, target_frame

_NUMBERS = itertools.count()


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

    def start(self, model, name="k2dnmf_detector", humble_executor=False, **parameters):
        remaps = [f"__ns:={self.namespace}", f"__node:={name}", f"image:={self.topic}"]
        words = [word for remap in remaps for word in ("-r", remap)]
        for key, value in {"model": model, **parameters}.items():
            words += ["-p", f"{key}:={value}"]
        command = detector_command(*words)
        if humble_executor:
            command[2] = f"import sys; sys.modules['rclpy.experimental'] = None; {command[2]}"
        process = self.run(command)
        self.ros.listen_to_detector(f"{self.namespace}/{name}")
        return process

    def start_camera(self, kind=Image, reliable=True):
        self.stop_camera()
        self.publisher = self.ros.camera(self.topic, kind, reliable=reliable)
        self.ros.wait_until(self.publisher.get_subscription_count, "a subscriber")
        self.wait(0.3)

    def stop_camera(self):
        if self.publisher:
            self.ros.node.destroy_publisher(self.publisher)
            self.publisher = None

    def play(self, messages, speed=1.0, stamped=True):
        start = time.monotonic()
        for index, message in enumerate(messages):
            stamp = self.stamp + round(index * 1e9 / 24) if stamped else 0
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
            self.publisher.publish(message)
            self.ros.spin_until(start + (index + 1) / 24 / speed)
        self.stamp += round(len(messages) * 1e9 / 24)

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
        return [s for each in arrays for s in each.status if s.name.startswith(f"{self.name[1:]}:")]

    def says(self, words):
        return lambda: any(words in status.message for status in self.statuses()[-1:])

    def set(self, name, value):
        return self.ros.set_parameter(self.name, name, value)
