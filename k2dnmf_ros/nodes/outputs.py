"""The detector node's flag, numbers, debug image and health."""

from typing import Any

from cv_bridge import CvBridge
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.duration import Duration
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Float64

from k2dnmf_ros.detection.health import Report
from k2dnmf_ros.detection.overlay import draw_overlay
from k2dnmf_ros.detection.sample import Sample
from k2dnmf_ros.features.framing import Framing

_DEPTH = 10


class Outputs:
    """The numbers carry no header: rqt_plot would draw replayed stamps off screen."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._detected = node.create_publisher(Bool, "~/detected", _DEPTH)
        self._valid = node.create_publisher(Bool, "~/valid", _DEPTH)
        self._degree = node.create_publisher(Float64, "~/matching_degree", _DEPTH)
        self._limit = node.create_publisher(Float64, "~/control_limit", _DEPTH)
        self._debug_image = node.create_publisher(Image, "~/debug_image", 1)
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", _DEPTH)
        self._bridge = CvBridge()
        # diagnostic_updater's own parameter, with its own meaning.
        fixed = ParameterDescriptor(read_only=True, dynamic_typing=True)
        use_fqn = node.declare_parameter("diagnostic_updater.use_fqn", False, fixed).value
        self._name = node.get_fully_qualified_name() if use_fqn is True else node.get_name()

    def sample(self, sample: Sample, limit: float) -> None:
        """Publish a result: `valid`, the flag that it vouches for, and the numbers."""
        self._valid.publish(Bool(data=not sample.blindness))
        self._detected.publish(Bool(data=sample.detected))
        self._degree.publish(Float64(data=sample.degree))
        self._limit.publish(Float64(data=limit))

    @property
    def is_watched(self) -> bool:
        """Whether the debug image has a subscriber."""
        return bool(self._debug_image.get_subscription_count())

    def debug_image(self, sample: Sample, header: Any, framing: Framing, limit: float) -> None:
        """Draw and publish the debug image, if anyone is watching."""
        if self.is_watched:
            overlay = draw_overlay(sample, limit, framing)
            image = self._bridge.cv2_to_imgmsg(overlay)
            image.header, image.encoding = header, "bgr8"
            self._debug_image.publish(image)

    def lower_flag(self) -> None:
        """Say that there is no target, without waiting for the next sample."""
        self._detected.publish(Bool(data=False))

    def blind(self) -> None:
        """Say that there is no target because nothing can be seen."""
        self._valid.publish(Bool(data=False))
        self.lower_flag()

    def farewell(self) -> None:
        """Lower the flag for good, and give the message a moment to arrive."""
        self.blind()
        for publisher in (self._detected, self._valid):
            publisher.wait_for_all_acked(Duration(seconds=0.3))

    def health(self, report: Report) -> None:
        """Publish one diagnostic status, named as diagnostic_updater would name it."""
        status = DiagnosticStatus(
            level=bytes([report.level]),
            name=f"{self._name}: detector",
            message=report.message,
            hardware_id=report.values["topic"],
            values=[KeyValue(key=key, value=value) for key, value in report.values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._diagnostics.publish(array)
