"""Room for a clock or telemetry that a camera burns into its picture, whatever the scene does."""

import cv2

from k2dnmf_ros.arrays import Array

_LARGEST_SHARE = 0.15


def middle(image: Array) -> Array:
    """Return the rows where no caption goes: all but the top and bottom quarters."""
    margin = len(image) // 4
    return image[margin : len(image) - margin]


def could_be_captions(marks: Array) -> bool:
    """Whether captions alone could explain the nonzero values of a uint8 image."""
    marks = marks.reshape(len(marks), -1)
    return not middle(marks).any() and cv2.countNonZero(marks) <= _LARGEST_SHARE * marks.size
