"""The detector node. Frames drive the work; a steady clock drives the watchdog and the health."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from k2dnmf_ros.camera.message import decode, nanoseconds
from k2dnmf_ros.camera.timebase import Timebase
from k2dnmf_ros.detection.detector import Detector
from k2dnmf_ros.detection.health import STUCK_STAMPS, Health, Level
from k2dnmf_ros.detection.model import Model
from k2dnmf_ros.errors import FrameError, K2dnmfError, SettingError, one_line
from k2dnmf_ros.nodes.camera_link import CameraLink
from k2dnmf_ros.nodes.executor import executor_for
from k2dnmf_ros.nodes.outputs import Outputs
from k2dnmf_ros.nodes.parameters import declare, given_parameters
from k2dnmf_ros.settings import DetectorSettings

_WATCH_PERIOD = 0.2
_REPORT_PERIOD = 1.0
_LOG_PAUSE = 10.0


class DetectorNode(Node):
    """A plain node: rclpy's lifecycle node dies on a transition that it does not expect."""

    def __init__(self) -> None:
        super().__init__("k2dnmf_detector")
        settings = DetectorSettings().changed(given_parameters(self))
        self._detector = Detector(_load(settings.model), settings)
        declare(self, settings.specs(), asdict(settings))
        self.add_on_set_parameters_callback(self._on_parameters)

        self._health = Health(self._detector)
        self.outputs = Outputs(self)
        self._link = CameraLink(self, self._on_frame)
        # Simulated time stands still without /clock, so it has a fallback of its own.
        self._node_time = Timebase()
        self._next_false = self._next_look = 0.0
        self._next_report = time.monotonic() + _REPORT_PERIOD
        self._said_valid = False
        self._has_warned_of_stamps = False
        self._logged_level = Level.OK
        self._log_settings()

    def tick(self) -> float:
        """Do the work that is due by the steady clock; return the seconds until more may be.

        This replaces ROS timers, each of which adds to the cost of every frame received.
        """
        now, detector = time.monotonic(), self._detector
        settings = detector.settings
        detector.watch(now)
        if not detector.can_see and (self._said_valid or now >= self._next_false):
            self.outputs.blind()
            self._said_valid = False
            self._next_false = _next(self._next_false, 1 / settings.rate, now)
        if settings.enabled and now >= self._next_look:
            self._link.follow(settings.reliability, now, self._health.last_frame)
            is_settled = detector.can_see and self._link.is_open
            self._next_look = now + (_REPORT_PERIOD if is_settled else _WATCH_PERIOD / 2)
        if now >= self._next_report:
            self._report(now)
            self._next_report = _next(self._next_report, _REPORT_PERIOD, now)
        due = min(self._next_report, math.inf if detector.can_see else self._next_false)
        return min(due - now, _WATCH_PERIOD)

    def _on_frame(self, message: Any) -> None:
        now, detector = time.monotonic(), self._detector
        if not detector.settings.enabled:
            return
        self._health.saw_frame(now)
        stamp = nanoseconds(message.header.stamp)
        clock = self._node_time.moment(self.get_clock().now().nanoseconds, round(now * 1e9)).time
        try:
            sample = detector.offer(partial(decode, message), stamp, clock, now)
        except Exception as error:  # Whatever a frame holds, the node must outlive it.
            fault = str(error) if isinstance(error, FrameError) else one_line(error)
            self._health.saw_bad_frame(now, fault)
            self.get_logger().warning(
                f"Skipped a bad frame ({self._health.bad_frames} so far): {fault}",
                throttle_duration_sec=_LOG_PAUSE,
            )
            return
        if sample:
            settings = detector.settings
            self.outputs.sample(sample, message.header, detector.model, settings.control_limit)
            self._health.saw_sample(now, sample, stamp, time.monotonic() - now)
            self._said_valid = detector.can_see
            # A blank sample says "false" itself; its successor gets some slack to do the same.
            self._next_false = now + 1.5 / settings.rate
        if not (detector.sampler.timebase.uses_stamps or self._has_warned_of_stamps):
            self._has_warned_of_stamps = True
            self.get_logger().warning(STUCK_STAMPS)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        """Take all of a change or none of it."""
        values = {parameter.name: parameter.value for parameter in parameters}
        try:
            settings = self._detector.settings.changed(values)
            model = _load(settings.model) if "model" in values else self._detector.model
        except K2dnmfError as error:
            self.get_logger().warning(f"Keeping the old settings: {error}")
            return SetParametersResult(successful=False, reason=str(error))
        if self._detector.flag.is_up and model is not self._detector.model:
            self.outputs.lower_flag()
        self._detector.reconfigure(model, settings)
        if not settings.enabled:
            self._link.close()
        self._next_look = 0.0
        self._next_false = min(self._next_false, time.monotonic() + 1 / settings.rate)
        self._log_settings()
        return SetParametersResult(successful=True)

    def _report(self, now: float) -> None:
        report = self._health.report(now, self._link.state)
        self.outputs.health(report)
        # Bad frames and stuck stamps have log lines of their own.
        if report.level == Level.ERROR and self._logged_level != Level.ERROR:
            self.get_logger().error(report.message, throttle_duration_sec=_LOG_PAUSE)
        self._logged_level = report.level

    def _log_settings(self) -> None:
        settings = ", ".join(f"{k}={v}" for k, v in asdict(self._detector.settings).items())
        identity, topic = self._detector.model.identity, self._link.state.topic
        self.get_logger().info(f"Watching {topic} with model {identity}: {settings}")


def _load(path: str) -> Model:
    if not path:
        raise SettingError("the parameter model is required: add --ros-args -p model:=MODEL.npz")
    return Model.load(path)


def _next(due: float, period: float, now: float) -> float:
    """Keep a steady beat, but start a new one rather than catch up."""
    return due + period if due <= now < due + period else now + period


def run(stop_requested: Callable[[], bool]) -> None:
    """Spin until asked to stop. However this ends, the flag goes down."""
    node = DetectorNode()
    executor = executor_for(node)
    try:
        while not stop_requested():
            executor.spin_once(timeout_sec=max(node.tick(), 0))
    finally:
        node.outputs.farewell()
        node.destroy_node()
