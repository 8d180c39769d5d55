"""The image subscription, whose type and reliability follow the publisher's."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

from k2dnmf_ros.camera.message import COMPRESSED_IMAGE, IMAGE
from k2dnmf_ros.detection.health import Link
from k2dnmf_ros.errors import one_line

_TYPES = {IMAGE: Image, COMPRESSED_IMAGE: CompressedImage}
_POLICIES = {"reliable": ReliabilityPolicy.RELIABLE, "best_effort": ReliabilityPolicy.BEST_EFFORT}
_TRIAL = 2.0
"""Seconds of silence after which another type on the topic is tried."""


class CameraLink:
    """Looks at the topic's publishers on request, and subscribes anew when they call for it."""

    def __init__(self, node: Node, on_frame: Callable[[Any], None]) -> None:
        self._node = node
        self._on_frame = on_frame
        self._subscription: Any = None
        self._kind = IMAGE
        self._subscribed_at = 0.0
        self.state = Link(node.resolve_topic_name("image"), 0, "reliable")

    def follow(self, wanted_reliability: str, now: float, last_frame: float) -> None:
        """Bring the subscription in line with the publishers. Times are steady seconds."""
        topic = self.state.topic
        # Humble and Jazzy both apply remapping to this name, so it must be the unresolved one.
        publishers = self._node.get_publishers_info_by_topic("image")
        kinds = sorted({publisher.topic_type for publisher in publishers})
        usable = [kind for kind in kinds if kind in _TYPES]
        kind = self._kind
        # A camera that crashed stays listed for a while, beside its successor of another type.
        is_silent = self.is_open and now - max(last_frame, self._subscribed_at) > _TRIAL
        if kind not in usable or is_silent:
            kind = next((other for other in usable if other != kind), kind)

        offers = {each.qos_profile.reliability for each in publishers if each.topic_type == kind}
        offered = "best_effort" if ReliabilityPolicy.BEST_EFFORT in offers else "reliable"
        reliability = wanted_reliability
        if reliability == "auto":
            reliability = offered if offers else self.state.reliability

        problem = ""
        if kinds and not usable:
            problem = (
                f"{topic} carries {kinds[0]}, not Image or CompressedImage; "
                "republish video such as H.264 as raw or JPEG images and use that topic"
            )
        elif (reliability, offered) == ("reliable", "best_effort"):
            problem = f"the camera on {topic} is best effort; set reliability to auto"

        if self.is_open and (kind, reliability) != (self._kind, self.state.reliability):
            # The executor holds the old subscription until it has spun again, and until then DDS
            # refuses the topic a new type. So the next call subscribes.
            self.close()
        elif not self.is_open:
            problem = self._subscribe(kind, reliability) or problem
            self._subscribed_at = now
        self._kind, self.state = kind, Link(topic, len(publishers), reliability, problem)

    @property
    def is_open(self) -> bool:
        """Whether there is a subscription."""
        return self._subscription is not None

    def close(self) -> None:
        """Drop the subscription, so that no frame is even received."""
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _subscribe(self, kind: str, reliability: str) -> str:
        """Return what went wrong, if anything did."""
        # A depth of one: if we fall behind, only the newest frame waits.
        qos = QoSProfile(depth=1, reliability=_POLICIES[reliability])
        try:
            self._subscription = self._node.create_subscription(
                _TYPES[kind], "image", self._on_frame, qos
            )
        except RuntimeError as error:
            return f"still trying to subscribe to {self.state.topic}: {one_line(error)}"
        return ""
