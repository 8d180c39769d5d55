"""One way into both kinds of image message, for the node and the offline tools alike."""

from typing import Any

from k2dnmf_ros.camera.compressed import decode_compressed, decode_file
from k2dnmf_ros.camera.jpeg import is_jpeg
from k2dnmf_ros.camera.picture import FULL_SIZE, Picture, Size
from k2dnmf_ros.camera.raw import decode_raw

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"


def decode(message: Any, needed: Size = FULL_SIZE) -> Picture:
    """Decode an Image or a CompressedImage, or raise FrameError."""
    if hasattr(message, "format"):
        return decode_compressed(message, needed)
    # usb_cam's raw_mjpeg passes the camera's JPEG on, in an Image that it names yuv422.
    if is_jpeg(message.data):
        return decode_file(bytes(message.data), needed)
    return decode_raw(message, needed)


def nanoseconds(stamp: Any) -> int:
    """Convert a builtin_interfaces/Time."""
    return int(stamp.sec) * 10**9 + int(stamp.nanosec)
