"""What water and cameras do to a test frame, and frames that must never be flagged."""

from collections.abc import Callable

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array


def _jpeg(bgr: Array) -> Array:
    _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 30])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def _bordered(bgr: Array) -> Array:
    """Shrink the scene inside a black border a twentieth of the frame wide."""
    y, x = len(bgr) // 20, bgr.shape[1] // 20
    inner = cv2.resize(bgr, (bgr.shape[1] - 2 * x, len(bgr) - 2 * y), interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(inner, y, y, x, x, cv2.BORDER_CONSTANT)


def _vignetted(bgr: Array) -> Array:
    """Look through a round port, which leaves the corners black."""
    y, x = np.indices(bgr.shape[:2]) - np.array(bgr.shape[:2])[:, None, None] / 2
    light = ((0.54 - np.hypot(x, y) / max(bgr.shape)) / 0.08).clip(0, 1)
    return np.asarray(bgr * light[..., None], np.uint8)


def _captioned(bgr: Array) -> Array:
    captioned, scale = bgr.copy(), bgr.shape[1] / 800
    for text, y in (("2026-07-14 10:32:07  CAM 1", 0.07), ("Depth 2.4 m   Hdg 113", 0.96)):
        for colour, thickness in (((0, 0, 0), 3), ((255, 255, 255), 1)):
            font = cv2.FONT_HERSHEY_DUPLEX
            cv2.putText(captioned, text, (8, round(y * len(bgr))), font, scale, colour, thickness)
    return captioned


DEGRADATIONS: dict[str, Callable[[Array], Array]] = {
    "dimmed to half": lambda bgr: bgr // 2,
    "hazed": lambda bgr: (0.5 * bgr + 0.5 * np.array([170, 160, 110])).astype(np.uint8),
    "tinted": lambda bgr: (bgr * np.array([0.8, 1.1, 0.6])).clip(0, 255).astype(np.uint8),
    "blurred": lambda bgr: cv2.GaussianBlur(bgr, (0, 0), 2),
    "JPEG quality 30": _jpeg,
    "black border": _bordered,
    "round vignette": _vignetted,
    "burnt-in caption": _captioned,
}


def empty_frames() -> list[Array]:
    """Return black, white, flat, vignetted and noise frames."""
    rng, shape = np.random.default_rng(0), (360, 480, 3)
    colours = [(0, 0, 0), (255, 255, 255), (128, 128, 128), (190, 160, 20), (60, 90, 30)]
    frames = [rng.normal(colour, noise, shape) for colour in colours for noise in (0, 3, 12, 50)]
    frames += [rng.uniform(0, 256, shape), rng.uniform(0, 256, shape[:2])[..., None].repeat(3, 2)]
    y, x = np.mgrid[-1:1:360j, -1:1:480j]
    frames += [colour - depth * (x**2 + y**2)[..., None] for colour in colours for depth in (3, 25)]
    return [frame.clip(0, 255).astype(np.uint8) for frame in frames]
