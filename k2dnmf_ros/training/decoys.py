"""Made-up frames that show no target and no known background either."""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.shrink import shrink


def decoy(like: Array, rng: np.random.Generator) -> Array:
    """Draw empty lit water, noise or random clutter in the colour of a real frame.

    Taught as background, decoys stop "not the known background" from meaning "target".
    """
    draw = (_glow, _noise, _clutter)[rng.choice(3, p=[0.1, 0.3, 0.6])]
    colour = np.atleast_1d(like.mean(axis=(0, 1)))
    return draw(like.shape[1], len(like), colour, rng).reshape(like.shape)


def _glow(width: int, height: int, colour: Array, rng: np.random.Generator) -> Array:
    # With nothing else in view, normalising magnifies the steps between grey levels into rings.
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j] + rng.normal(0, 0.3, (2, 1, 1))
    shade = np.exp(rng.uniform(0.5, 4)) * (x**2 + y**2)
    return np.asarray((colour.round() - shade[..., None]).clip(0, 255), np.uint8)


def _noise(width: int, height: int, colour: Array, rng: np.random.Generator) -> Array:
    grain, channels = rng.choice([1, 2, 4, 8]), rng.choice([1, len(colour)])
    coarse = rng.normal(0, np.exp(rng.uniform(0, 4)), (height // grain, width // grain, channels))
    noise = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    return np.asarray((colour + np.atleast_3d(noise)).clip(0, 255), np.uint8)


def _clutter(width: int, height: int, colour: Array, rng: np.random.Generator) -> Array:
    canvas = np.full((2 * height, 2 * width, len(colour)), colour, np.uint8)
    count = int(rng.integers(20, 200))
    centres = rng.uniform(0, [2 * width, 2 * height], (count, 1, 2))
    corners = centres + rng.normal(size=(count, 3, 2)) * np.exp(rng.uniform(1, 4.5, (count, 1, 1)))
    shades = colour + rng.normal(0, 40, (count, 1)) + rng.normal(0, 10, (count, len(colour)))
    for triangle, shade in zip(corners.astype(np.int32), shades.clip(0, 255).tolist(), strict=True):
        cv2.fillConvexPoly(canvas, triangle, shade)
    return shrink(canvas, (width, height))
