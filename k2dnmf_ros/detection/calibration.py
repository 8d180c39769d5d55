"""From a place in the picture to a direction, by sensor_msgs/CameraInfo."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.errors import K2dnmfError

_PINHOLE, _FISHEYE = ("plumb_bob", "rational_polynomial"), ("equidistant", "fisheye")
_MOST_PINHOLE_TERMS, _MOST_FISHEYE_TERMS = 14, 4
_SHAPE_TOLERANCE = 0.02
_MOST_STEPS, _CLOSE_ENOUGH = 30, 1e-9


class CalibrationError(K2dnmfError):
    """A calibration that says nothing reliable about these frames."""


@dataclass(frozen=True)
class Calibration:
    """The geometry of one camera's frames."""

    window: Array
    """The left, top, width and height of the frames, in the calibration's pixels."""
    matrix: Array
    distortion: Array
    is_fisheye: bool
    rotation: Array
    """From the frame in which `matrix` projects to the camera's optical frame."""

    @classmethod
    def of(cls, info: Any, size: Size, *, is_rectified: bool) -> "Calibration":
        """Fit a CameraInfo to frames of this size, or raise CalibrationError."""
        k, r, p = (np.array(each, float).reshape(3, -1) for each in (info.k, info.r, info.p))
        matrix = p[:, :3] if is_rectified and p[0, 0] else k
        terms = np.trim_zeros(np.array([] if is_rectified else info.d, float), "b")
        if not all(np.isfinite(each).all() for each in (matrix, r, terms)) or not (
            min(matrix[0, 0], matrix[1, 1]) > 0
        ):
            raise CalibrationError("it holds no calibration; calibrate the camera in water")
        is_fisheye = not is_rectified and info.distortion_model in _FISHEYE
        most = _MOST_FISHEYE_TERMS if is_fisheye else _MOST_PINHOLE_TERMS
        if len(terms) > (most if info.distortion_model in (*_PINHOLE, *_FISHEYE) else 0):
            raise CalibrationError(
                f"its distortion model, {info.distortion_model[:40]!r} with {len(terms)} terms, "
                "is unknown; calibrate as plumb_bob, rational_polynomial or equidistant"
            )
        rotation = r.T if is_rectified and np.linalg.det(r) > 0.5 else np.eye(3)
        distortion = np.pad(terms, (0, most - len(terms)))
        return cls(_window(info, size), matrix, distortion, is_fisheye, rotation)

    def ray(self, position: tuple[float, float]) -> tuple[float, float, float] | None:
        """Return the unit ray through fractions of the frame: x right, y down and z ahead.

        None in a far corner that the distortion model does not reach.
        """
        # A calibration counts from the middle of the first pixel, and fractions from its edge.
        u, v = self.window[:2] + self.window[2:] * position - 0.5
        (fx, skew, cx), (_, fy, cy) = self.matrix[:2]
        down = (v - cy) / fy
        seen = np.array([(u - cx - skew * down) / fx, down])
        ray = (_through_fisheye if self.is_fisheye else _through_pinhole)(seen, self.distortion)
        if ray is None:
            return None
        ray = self.rotation @ ray
        x, y, z = (ray / np.linalg.norm(ray)).tolist()
        return x, y, z


def _window(info: Any, size: Size) -> Array:
    """Frames of the calibration's shape are taken to be scaled, which covers binning too."""
    binning, roi = np.maximum([info.binning_x, info.binning_y], 1), info.roi
    whole = (info.width, info.height) if info.width and info.height else binning * size
    extent = roi.width or whole[0], roi.height or whole[1]
    width, height = extent / binning
    if abs(math.log(width / height * size[1] / size[0])) > _SHAPE_TOLERANCE:
        raise CalibrationError(
            f"it is for {width:.0f}x{height:.0f} frames, another shape than the camera's "
            f"{size[0]}x{size[1]}; calibrate the camera in this mode"
        )
    return np.array([roi.x_offset, roi.y_offset, *extent], float)


def _through_pinhole(seen: Array, distortion: Array) -> Array | None:
    """Use Newton's method: OpenCV's own inverse is degrees out at the edge of a wide lens."""
    ray: Array = np.append(seen, 1.0)
    still = np.zeros(3)
    for _ in range(_MOST_STEPS):
        point, slopes = cv2.projectPoints(ray[None], still, still, np.eye(3), distortion)
        miss: Array = seen - point.ravel()
        by_shift: Array = slopes[:, 3:5]
        # Beyond this, the polynomial folds back on itself.
        if not (np.linalg.det(by_shift) > 0 and by_shift[0, 0] > 0):
            break
        if np.abs(miss).max() < _CLOSE_ENOUGH:
            return ray
        ray[:2] += np.linalg.solve(by_shift, miss)
    return None


def _through_fisheye(seen: Array, distortion: Array) -> Array | None:
    """Solve for the angle from the optical axis, which may pass 90 degrees."""
    polynomial = np.zeros(10)
    polynomial[0], polynomial[1::2] = -math.hypot(*seen), (1, *distortion)
    roots = np.polynomial.polynomial.polyroots(polynomial)
    angles = [root.real for root in roots if not root.imag and 0 <= root.real < math.pi]
    if not angles:
        return None
    angle, around = min(angles), math.atan2(seen[1], seen[0])
    across = math.sin(angle)
    return np.array([across * math.cos(around), across * math.sin(around), math.cos(angle)])
