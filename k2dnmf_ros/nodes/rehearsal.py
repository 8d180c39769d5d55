"""A real detector process on a private ROS graph, with a stand-in camera and a listener."""

import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import rclpy
from cv_bridge import CvBridge
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Float64

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.errors import K2dnmfError

_START_DETECTOR = "import sys; from k2dnmf_ros.nodes.main import detector; sys.exit(detector())"
_OUTPUTS = {"detected": Bool, "valid": Bool, "matching_degree": Float64, "control_limit": Float64}


def isolate() -> None:
    """Keep this process and its children on loopback, in a domain that vehicles do not use."""
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_LOCALHOST_ONLY"):
        os.environ.pop(name, None)
    os.environ["ROS_DOMAIN_ID"] = str(215 + os.getpid() % 17)
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


@contextmanager
def child_process(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    """Run a command, and end it as Ctrl-C would."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(10)
            finally:
                process.kill()


def detector_command(*ros_arguments: str) -> list[str]:
    """Return the command of a detector process, wherever the executables were installed."""
    return [sys.executable, "-c", _START_DETECTOR, "--ros-args", *ros_arguments]


def image_message(bgr: Array, stamp: int) -> Any:
    """Wrap pixels as a sensor_msgs/Image with a stamp in nanoseconds."""
    message = CvBridge().cv2_to_imgmsg(bgr)
    message.encoding = "bgr8"
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
    return message


class Rehearsal:
    """A node that keeps what it hears, by topic, as (steady time, value)."""

    def __init__(self) -> None:
        isolate()
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("k2dnmf_rehearsal", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.heard: dict[str, list[tuple[float, Any]]] = defaultdict(list)
        self._clients: dict[str, Any] = {}

    def camera(self, topic: str, kind: Any = Image, *, reliable: bool = True) -> Any:
        """Return a publisher of frames."""
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        return self.node.create_publisher(kind, topic, QoSProfile(depth=5, reliability=policy))

    def listen(self, topic: str, kind: Any) -> Any:
        """Subscribe. Of a plain number or flag, only the value is kept."""
        return self.node.create_subscription(kind, topic, partial(self._keep, topic), 100)

    def listen_to_detector(self, name: str) -> None:
        """Subscribe to a detector's flag and numbers, and wait until it speaks."""
        for output, kind in _OUTPUTS.items():
            self.listen(f"{name}/{output}", kind)
        self.wait_until(lambda: bool(self.heard[f"{name}/valid"]), f"{name} to start")

    def values(self, topic: str) -> list[Any]:
        """Return what has been heard on a topic."""
        return [value for _, value in self.heard[topic]]

    def spin_until(self, moment: float) -> None:
        """Listen until a steady time."""
        while (left := moment - time.monotonic()) > 0:
            self._executor.spin_once(timeout_sec=left)

    def wait_until(self, is_done: Callable[[], object], what: str, patience: float = 30) -> None:
        """Listen until something is so."""
        deadline = time.monotonic() + patience
        while not is_done():
            if time.monotonic() > deadline:
                raise K2dnmfError(f"waited {patience:g} s in vain for {what}")
            self._executor.spin_once(timeout_sec=0.02)

    def call(self, kind: Any, service: str, **request: Any) -> Any:
        """Call a service and return its answer."""
        # A new client has to be discovered, and may lose its first answer until it is.
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        client = self._clients[service]
        self.wait_until(client.service_is_ready, service)
        future = client.call_async(kind.Request(**request))
        self.wait_until(future.done, f"an answer from {service}")
        return future.result()

    def set_parameter(self, node: str, name: str, value: Any) -> Any:
        """Do what `ros2 param set` does, and return the node's SetParametersResult."""
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, f"{node}/set_parameters", parameters=parameters).results[0]

    def close(self) -> None:
        """Leave the graph."""
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def _keep(self, topic: str, message: Any) -> None:
        value = message.data if isinstance(message, Bool | Float64) else message
        self.heard[topic].append((time.monotonic(), value))
