"""Rays that OpenCV projects into a camera must come back out."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from k2dnmf_ros.detection.calibration import Calibration, CalibrationError

SIZE = (1280, 720)
K = np.array([[700.0, 0, 655], [0, 690, 350], [0, 0, 1]])
RAYS = np.array([[0, 0, 1], [0.3, -0.2, 1], [-0.95, 0.5, 1], [1.0, 0.5, 1]])
RAYS /= np.linalg.norm(RAYS, axis=1, keepdims=True)


def info(roi=(0, 0, 0, 0), **changes):
    fields = {"width": 1280, "height": 720, "binning_x": 0, "binning_y": 0, "d": []}
    fields |= {"k": K.ravel(), "r": np.zeros(9), "p": np.zeros(12), "distortion_model": ""}
    window = dict(zip(("x_offset", "y_offset", "width", "height"), roi, strict=True))
    return SimpleNamespace(**fields | changes, roi=SimpleNamespace(**window))


def pixels(matrix=K, d=(), project=cv2.projectPoints, turn=(0.0, 0.0, 0.0)):
    """Counted from the frame's edge."""
    return (
        project(RAYS[None], np.array(turn), np.zeros(3), matrix, np.array(d))[0].reshape(-1, 2)
        + 0.5
    )


def rays(message, positions, size=SIZE, is_rectified=False):
    calibration = Calibration.of(message, size, is_rectified=is_rectified)
    return np.array([calibration.ray(tuple(position)) for position in positions])


@pytest.mark.parametrize(
    ("name", "d"),
    [
        ("", []),
        ("plumb_bob", [-0.35, 0.14, 0.002, -0.001, -0.02]),
        ("plumb_bob", [0.45, 0.4, 0, 0]),
        ("rational_polynomial", [0.6, -0.1, 0.001, 0.002, 0.01, 0.9, 0.05, -0.01]),
        ("equidistant", [-0.03, 0.04, -0.02, 0.003]),
        ("equidistant", [0.0, 0, 0, 0]),
    ],
)
def test_distortion_is_undone(name, d):
    seen = pixels(K, d, cv2.fisheye.projectPoints if name == "equidistant" else cv2.projectPoints)
    assert rays(info(distortion_model=name, d=d), seen / SIZE) == pytest.approx(RAYS, abs=1e-6)


def test_a_fisheye_sees_behind_itself():
    (ray,) = rays(info(distortion_model="equidistant"), [((655.5 + 700 * 1.7) / 1280, 350.5 / 720)])
    assert ray == pytest.approx([np.sin(1.7), 0, np.cos(1.7)])


@pytest.mark.parametrize("name", ["plumb_bob", "equidistant"])
def test_a_corner_beyond_the_model_has_no_ray(name):
    assert rays(info(distortion_model=name, d=[-0.4, 0, 0, 0]), [(1, 1)])[0] is None


@pytest.mark.parametrize(
    ("changes", "size", "window"),
    [
        ({}, (640, 360), (0, 0, *SIZE)),
        ({"binning_x": 2, "binning_y": 4}, (640, 180), (0, 0, *SIZE)),
        ({"width": 0, "height": 0}, SIZE, (0, 0, *SIZE)),
        (
            {"roi": (100, 60, 800, 600), "binning_x": 2, "binning_y": 2},
            (400, 300),
            (100, 60, 800, 600),
        ),
    ],
)
def test_scaling_binning_and_a_region_of_interest(changes, size, window):
    positions = (pixels() - window[:2]) / window[2:]
    assert rays(info(**changes), positions, size) == pytest.approx(RAYS, abs=1e-6)


def test_a_rectified_image_gives_the_rays_of_the_raw_one():
    turn, matrix = (0.02, -0.05, 0.01), np.array([[500.0, 0, 600], [0, 500, 380], [0, 0, 1]])
    message = info(
        distortion_model="equidistant",
        d=[0.1, 0, 0, 0],
        r=cv2.Rodrigues(turn)[0].ravel(),
        p=np.column_stack([matrix, [-60, 0, 0]]).ravel(),
    )
    positions = pixels(matrix, turn=turn) / SIZE
    assert rays(message, positions, is_rectified=True) == pytest.approx(RAYS, abs=1e-6)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"k": np.zeros(9)}, "no calibration"),
        ({"distortion_model": "plumb_bob", "d": [np.nan] * 5}, "no calibration"),
        ({"distortion_model": "omni", "d": [0.5]}, "'omni' with 1 terms"),
        ({"distortion_model": "equidistant", "d": [0.1] * 5}, "5 terms"),
        ({"width": 640, "height": 480}, "for 640x480 frames"),
    ],
)
def test_a_calibration_that_would_mislead_is_refused(changes, words):
    with pytest.raises(CalibrationError, match=words):
        Calibration.of(info(**changes), SIZE, is_rectified=False)
