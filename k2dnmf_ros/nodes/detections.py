"""A sample as a vision_msgs/Detection2DArray."""

import math
from typing import Any

from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.detection.sample import Sample, Sighting

__all__ = ["Detection2DArray", "detections_message"]

_YAW_VARIANCE, _UNKNOWN = 35, -1.0


def detections_message(sample: Sample, header: Any) -> Any:
    """List the targets whose flags are up."""
    flagged = (sighting for sighting in sample.sightings if sighting.detected)
    detections = [_detection(sighting, sample.picture.size, header) for sighting in flagged]
    return Detection2DArray(header=header, detections=detections)


def _detection(sighting: Sighting, size: Size, header: Any) -> Any:
    result = ObjectHypothesisWithPose()
    result.hypothesis.class_id, result.hypothesis.score = sighting.target, sighting.degree
    # The box's own theta would turn the box, which is upright.
    if (axis := sighting.axis) is None:
        result.pose.covariance[_YAW_VARIANCE] = _UNKNOWN
    else:
        orientation = result.pose.pose.orientation
        orientation.z, orientation.w = math.sin(axis / 2), math.cos(axis / 2)

    detection = Detection2D(header=header, id=sighting.target, results=[result])
    bbox, (width, height) = detection.bbox, size
    x, y = sighting.position or (math.nan, math.nan)
    bbox.center.position.x, bbox.center.position.y = x * width, y * height
    if box := sighting.box:
        bbox.size_x, bbox.size_y = (box[2] - box[0]) * width, (box[3] - box[1]) * height
    return detection
