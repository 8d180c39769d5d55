"""The camera_info subscription, whose topic follows the image's and whose QoS the publisher's."""

import re
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo

from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.detection.calibration import Calibration, CalibrationError
from k2dnmf_ros.errors import one_line

_NAME, _TYPE = "camera_info", "sensor_msgs/msg/CameraInfo"
_RECTIFIED = re.compile(r"(?<![a-z])(rect|rectified|undistorted)(?![a-z])")


def topics_beside(image_topic: str) -> list[str]:
    """Return where a camera's calibration may be. The last is where image_transport puts it."""
    images = dict.fromkeys([image_topic, image_topic.removesuffix("/compressed")])
    return [f"{image.rpartition('/')[0]}/{_NAME}" for image in images]


class CalibrationLink:
    """Keeps the camera's latest calibration."""

    def __init__(self, node: Node, image_topic: str) -> None:
        self._node = node
        is_remapped = node.resolve_topic_name(_NAME) != node.resolve_topic_name(
            _NAME, only_expand=True
        )
        self._topics = [_NAME] if is_remapped else topics_beside(image_topic)
        self._is_rectified = bool(_RECTIFIED.search(image_topic.lower()))
        self._subscription: Any = None
        self._terms: tuple[str, Any, Any] | None = None
        self._topic = node.resolve_topic_name(self._topics[-1])
        self._info: Any = None

    def follow(self) -> None:
        """Bring the subscription in line with the publishers."""
        for topic in self._topics:
            publishers = self._node.get_publishers_info_by_topic(topic)
            if offers := [each.qos_profile for each in publishers if each.topic_type == _TYPE]:
                self._subscribe(topic, offers)
                return

    def calibration(self, size: Size) -> Calibration:
        """Return the calibration of frames of this size, or raise CalibrationError."""
        try:
            if self._info is None:
                raise CalibrationError(f"no CameraInfo has come; publish it, or remap `{_NAME}`")
            return Calibration.of(self._info, size, is_rectified=self._is_rectified)
        except CalibrationError as error:
            raise CalibrationError(f"No bearing from {self._topic}: {error}") from error

    def close(self) -> None:
        """Drop the subscription. The camera may be in another mode by the next."""
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._terms = self._info = None

    def _subscribe(self, topic: str, offers: list[Any]) -> None:
        """Ask for as much as every publisher offers, so that a latched message arrives too."""
        reliability, durability = ReliabilityPolicy.RELIABLE, DurabilityPolicy.TRANSIENT_LOCAL
        if any(offer.reliability != reliability for offer in offers):
            reliability = ReliabilityPolicy.BEST_EFFORT
        if any(offer.durability != durability for offer in offers):
            durability = DurabilityPolicy.VOLATILE
        if (terms := (topic, reliability, durability)) == self._terms:
            return
        self.close()
        self._topic = self._node.resolve_topic_name(topic)
        qos = QoSProfile(depth=1, reliability=reliability, durability=durability)
        try:
            self._subscription = self._node.create_subscription(CameraInfo, topic, self._keep, qos)
            self._terms = terms
        except RuntimeError as error:
            self._node.get_logger().warning(
                f"Still trying to subscribe to {self._topic}: {one_line(error)}", once=True
            )

    def _keep(self, info: Any) -> None:
        self._info = info
