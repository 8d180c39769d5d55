"""The detector node. Frames drive the work; a steady clock drives the watchdog and the health."""

import os
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from k2dnmf_ros.camera.message import decode, nanoseconds
from k2dnmf_ros.camera.timebase import Timebase
from k2dnmf_ros.detection.detector import Detector
from k2dnmf_ros.detection.health import Health, Level, stamps_warning
from k2dnmf_ros.detection.schedule import Schedule
from k2dnmf_ros.errors import K2dnmfError, ModelError, SettingError, one_line
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.nodes.camera_link import CameraLink
from k2dnmf_ros.nodes.executor import executor_for
from k2dnmf_ros.nodes.outputs import Outputs
from k2dnmf_ros.nodes.parameters import declare, given_parameters
from k2dnmf_ros.nodes.steering import Steering
from k2dnmf_ros.process import has_reference_blas
from k2dnmf_ros.settings import DetectorSettings

_LOG_PAUSE = 10.0


class DetectorNode(Node):
    """A plain node: rclpy's lifecycle node dies on a transition that it does not expect."""

    def __init__(self) -> None:
        super().__init__("k2dnmf_detector")
        given = given_parameters(self)
        settings = DetectorSettings.at_start(given)
        self._detector = Detector(_load(settings.model), settings)
        declare(self, settings.specs(), asdict(settings))

        self._health = Health(self._detector)
        self.outputs = Outputs(self)
        self._link = CameraLink(self, self._on_frame)
        self._steering = Steering(self, self._link.state.topic)
        self._uses_sim_time = self.get_parameter("use_sim_time").value
        # Simulated time stands still without /clock, so it has a fallback of its own.
        self._sim_time = Timebase()
        self._schedule = Schedule(time.monotonic())
        self._logged_troubles = {""}
        self._logged_level = Level.OK
        self.add_on_set_parameters_callback(self._on_parameters)
        self._log_settings()
        foreign = (name for name in given if not self.has_parameter(name))
        if warning := settings.ignored(name for name in foreign if "qos_overrides" not in name):
            self.get_logger().warning(warning)
        if has_reference_blas():
            self.get_logger().warning(
                "numpy runs on the reference BLAS, which makes each sample several times slower: "
                "run sudo apt install libopenblas-dev"
            )

    def tick(self) -> float:
        """Do the work that is due by the steady clock; return the seconds until more may be."""
        now, detector = time.monotonic(), self._detector
        settings = detector.settings
        detector.watch(now)
        due = self._schedule.due(
            now, settings.rate, can_see=detector.can_see, is_subscribed=self._link.is_open
        )
        if due.say_blind:
            self.outputs.blind()
        if due.look_for_camera:
            if settings.enabled:
                self._link.follow(settings.reliability, now, self._health.last_frame)
            self._steering.follow(is_enabled=settings.enabled)
        if due.report:
            self._report(now)
        return due.wait

    def _on_frame(self, message: Any) -> None:
        now, detector = time.monotonic(), self._detector
        if not detector.settings.enabled:
            return
        self._health.saw_frame(now)
        stamp, clock = nanoseconds(message.header.stamp), self._node_time(now)
        try:
            sample = detector.offer(partial(decode, message), stamp, clock, now)
        except Exception as error:  # Whatever a frame holds, the node must outlive it.
            fault = _words(error)
            self._health.saw_bad_frame(now, fault)
            self.get_logger().warning(
                f"Skipped a bad frame ({self._health.bad_frames} so far): {fault}",
                throttle_duration_sec=_LOG_PAUSE,
            )
            return
        if sample:
            settings = detector.settings
            self._schedule.sampled(now, settings.rate, is_valid=detector.can_see)
            self.outputs.sample(sample, settings.control_limit)
            self._steering.sample(sample, message.header)
            framing = detector.model.extractor.framing
            self.outputs.debug_image(sample, message.header, framing, settings.control_limit)
            if not (self._steering.has_listeners or self.outputs.is_watched):
                detector.forget_places()
            self._health.saw_sample(now, sample, stamp, time.monotonic() - now)
        if (trouble := detector.sampler.timebase.trouble) not in self._logged_troubles:
            self._logged_troubles.add(trouble)
            self.get_logger().warning(stamps_warning(trouble))

    def _node_time(self, now: float) -> int:
        """Return nanoseconds. rclpy's clock is slow to read, and is otherwise the system's."""
        if not self._uses_sim_time:
            return time.time_ns()
        return self._sim_time.moment(self.get_clock().now().nanoseconds, round(now * 1e9)).time

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        """Take all of a change or none of it."""
        values = {parameter.name: parameter.value for parameter in parameters}
        was_detected = self._detector.detected
        try:
            settings = self._detector.settings.changed(values)
            model = _load(settings.model) if "model" in values else self._detector.model
            self._detector.reconfigure(model, settings)
        except K2dnmfError as error:
            self.get_logger().warning(f"Keeping the old settings: {error}")
            return SetParametersResult(successful=False, reason=str(error))
        self._uses_sim_time = values.get("use_sim_time", self._uses_sim_time)
        if was_detected and not self._detector.detected:
            self.outputs.lower_flag()
        if not settings.enabled:
            self._link.close()
        self._schedule.reconfigured(time.monotonic(), settings.rate)
        self._log_settings()
        return SetParametersResult(successful=True)

    def _report(self, now: float) -> None:
        report = self._health.report(now, self._link.state, self._steering.problem)
        self.outputs.health(report)
        # Bad frames and stuck stamps have log lines of their own.
        if report.level == Level.ERROR and self._logged_level != Level.ERROR:
            self.get_logger().error(report.message, throttle_duration_sec=_LOG_PAUSE)
        self._logged_level = report.level

    def _log_settings(self) -> None:
        settings = ", ".join(f"{k}={v}" for k, v in asdict(self._detector.settings).items())
        model, topic = self._detector.model, self._link.state.topic
        identity, targets = model.identity, list(model.targets)
        self.get_logger().info(f"Watching {topic} with model {identity} of {targets}: {settings}")


def _load(path: str) -> Model:
    if not path:
        raise SettingError("the parameter model is required: add --ros-args -p model:=MODEL.npz")
    try:
        # A pipe or a device would keep the node waiting, or reading, for ever.
        if (file := Path(os.path.expanduser(path))).exists() and not (
            file.is_file() or file.is_dir()
        ):
            raise ModelError(f"the model {path} is not a file")
        return Model.load(path)
    except K2dnmfError:
        raise
    except Exception as error:  # Such as ~nobody/gate.npz: no name may end the node.
        raise ModelError(f"cannot open the model {path[:200]!r}: {one_line(error)}") from error


def _words(error: Exception) -> str:
    return str(error) if isinstance(error, K2dnmfError) else one_line(error)


def run(stop_requested: Callable[[], bool]) -> None:
    """Spin until asked to stop. However this ends, the flag goes down."""
    node = DetectorNode()
    executor = executor_for(node)
    try:
        while not stop_requested():
            wait = max(node.tick(), 0)
            try:
                executor.spin_once(timeout_sec=wait)
            except Exception as error:
                # rclpy lets a malformed request or message escape from its own callbacks.
                if not node.context.ok():
                    raise
                node.get_logger().error(
                    f"Ignored a request or message: {_words(error)}",
                    throttle_duration_sec=_LOG_PAUSE,
                )
    finally:
        node.outputs.farewell()
        node.destroy_node()
