"""More to learn from: each frame as it might also have looked, and frames that show nothing."""

from collections.abc import Callable

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.shrink import shrink

Variant = Callable[[Array, np.random.Generator], Array]


def _mirrored(frame: Array, _: np.random.Generator) -> Array:
    return cv2.flip(frame, 1)


def _closer(frame: Array, rng: np.random.Generator) -> Array:
    height, width = frame.shape[:2]
    share = rng.uniform(0.8, 1)
    rows, columns = int(height * share), int(width * share)
    top, left = rng.integers(height - rows + 1), rng.integers(width - columns + 1)
    part = frame[top : top + rows, left : left + columns]
    return cv2.resize(part, (width, height), interpolation=cv2.INTER_CUBIC)


def compressed(frame: Array, rng: np.random.Generator) -> Array:
    """Return the frame as a camera with harsh JPEG compression would have given it."""
    # At the camera's scale, or the blocks would be far larger than any that a camera makes.
    large = cv2.resize(frame, None, fx=4, fy=4, interpolation=cv2.INTER_LINEAR)
    _, jpeg = cv2.imencode(".jpg", large, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 60))])
    decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED))
    return shrink(decoded, (frame.shape[1], len(frame)))


def _murky(frame: Array, rng: np.random.Generator) -> Array:
    channels = frame.shape[2:]
    soft = cv2.GaussianBlur(frame, (0, 0), rng.uniform(0.3, 0.8))
    hazy = soft * rng.uniform(0.4, 1, channels) + rng.uniform(0, 60, channels)
    return np.minimum(hazy, 255).astype(np.uint8)


def _chain(*steps: Variant) -> Variant:
    def variant(frame: Array, rng: np.random.Generator) -> Array:
        for step in steps:
            frame = step(frame, rng)
        return frame

    return variant


VARIANTS: tuple[Variant, ...] = (
    _chain(),
    _mirrored,
    compressed,
    _chain(_mirrored, _closer, compressed),
    _closer,
    _chain(_mirrored, _murky),
)
"""The frame itself, then the others in order of their worth."""


def decoy(like: Array, rng: np.random.Generator) -> Array:
    """Draw noise or random clutter in the colour of a real frame.

    Taught as background, decoys stop "not the known background" from meaning "target".
    """
    height, width = like.shape[:2]
    colour = like.mean(axis=(0, 1))
    if rng.random() < 0.35:
        grain, channels = int(rng.choice([1, 2, 4, 8])), rng.choice([1, colour.size])
        noise: Array = rng.normal(size=(height // grain, width // grain, channels))
        noise = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
        noisy = colour + noise.reshape(height, width, -1) * np.exp(rng.uniform(0, 4))
        return (
            np.broadcast_to(noisy.clip(0, 255), (height, width, colour.size))
            .astype(np.uint8)
            .reshape(like.shape)
        )
    canvas = np.full((2 * height, 2 * width, *like.shape[2:]), colour, np.uint8)
    count = int(rng.integers(20, 200))
    centres = rng.uniform(0, [2 * width, 2 * height], (count, 1, 2))
    corners = centres + rng.normal(size=(count, 3, 2)) * np.exp(rng.uniform(1, 4.5, (count, 1, 1)))
    shades = colour + rng.normal(0, 40, (count, 1)) + rng.normal(0, 10, (count, colour.size))
    for triangle, shade in zip(corners.astype(np.int32), shades.clip(0, 255).tolist(), strict=True):
        cv2.fillConvexPoly(canvas, triangle, shade)
    return shrink(canvas, (width, height))
