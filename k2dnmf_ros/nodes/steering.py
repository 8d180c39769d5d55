"""The topics that say where the targets are. Each is worked out only while someone subscribes."""

from typing import Any

from geometry_msgs.msg import Point, PointStamped, Vector3, Vector3Stamped
from rclpy.node import Node

from k2dnmf_ros.detection.calibration import CalibrationError
from k2dnmf_ros.detection.sample import Sample
from k2dnmf_ros.errors import one_line
from k2dnmf_ros.nodes.calibration_link import CalibrationLink

_DEPTH = 10


class Steering:
    """Publishes `~/position`, `~/bearing` and `~/detections`."""

    def __init__(self, node: Node, image_topic: str) -> None:
        self._position = node.create_publisher(PointStamped, "~/position", _DEPTH)
        self._bearing = node.create_publisher(Vector3Stamped, "~/bearing", _DEPTH)
        self._link = CalibrationLink(node, image_topic)
        self._is_following = False
        self.problem = ""
        """Why a subscriber of `~/bearing` gets none."""
        self._detections: Any = None
        try:
            from k2dnmf_ros.nodes.detections import Detection2DArray, detections_message
        except ImportError as error:
            node.get_logger().warning(
                f"~/detections is off, because it needs vision_msgs 4 ({one_line(error)}): "
                "run sudo apt install ros-$ROS_DISTRO-vision-msgs"
            )
        else:
            self._detections = node.create_publisher(Detection2DArray, "~/detections", _DEPTH)
            self._detections_message = detections_message

    @property
    def has_listeners(self) -> bool:
        """Whether any of the three has a subscriber."""
        topics = self._position, self._bearing, self._detections
        return any(topic.get_subscription_count() for topic in topics if topic)

    def follow(self, *, is_enabled: bool) -> None:
        """Listen to camera_info only while it is needed, since it comes as often as the frames."""
        self._is_following = is_enabled and self._bearing.get_subscription_count() > 0
        if self._is_following:
            self._link.follow()
        else:
            self._link.close()
            self.problem = ""

    def sample(self, sample: Sample, header: Any) -> None:
        """Publish the places in a sample, under its frame's header."""
        followed = sample.followed
        is_wanted = self._is_following or self._position.get_subscription_count()
        # While the flag only lingers, this frame is no evidence of where the target is.
        position = followed.position if is_wanted and followed.is_in_view else None
        if position:
            point = Point(x=position[0], y=position[1])
            self._position.publish(PointStamped(header=header, point=point))
        if self._is_following:
            self._publish_bearing(sample, position, header)
        if self._detections and self._detections.get_subscription_count():
            self._detections.publish(self._detections_message(sample, header))

    def _publish_bearing(
        self, sample: Sample, position: tuple[float, float] | None, header: Any
    ) -> None:
        try:
            calibration, self.problem = self._link.calibration(sample.picture.size), ""
        except CalibrationError as error:
            self.problem = str(error)
            return
        if position and (ray := calibration.ray(position)):
            vector = Vector3(x=ray[0], y=ray[1], z=ray[2])
            self._bearing.publish(Vector3Stamped(header=header, vector=vector))
