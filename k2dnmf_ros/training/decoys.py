"""Made-up frames that show no target and no known background either.

Taught as background, decoys stop "not the known background" from meaning "target".
"""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.camera.shrink import halve


def decoy(like: Array, rng: np.random.Generator) -> Array:
    """Draw empty lit water, noise, clutter or unknown props, in the colour of a real frame."""
    draw = (_glow, _noise, _clutter, _props)[rng.choice(4, p=[0.06, 0.12, 0.17, 0.65])]
    colour = np.array(cv2.mean(like)[: 1 if like.ndim == 2 else 3], np.float32)
    drawn = draw((like.shape[1], len(like)), colour, rng)
    return np.asarray(drawn.clip(0, 255), np.uint8).reshape(like.shape)


def _glow(size: Size, colour: Array, rng: np.random.Generator) -> Array:
    # With nothing else in view, normalising magnifies the steps between grey levels into rings.
    y, x = np.mgrid[-1 : 1 : size[1] * 1j, -1 : 1 : size[0] * 1j] + rng.normal(0, 0.3, (2, 1, 1))
    glow: Array = colour.round() - np.exp(rng.uniform(0.5, 4)) * (x**2 + y**2)[..., None]
    return glow


def _noise(size: Size, colour: Array, rng: np.random.Generator) -> Array:
    grain, channels = rng.choice([1, 2, 4, 8]), rng.choice([1, len(colour)])
    field = _field(size, (size[0] // grain, size[1] // grain), channels, rng)
    noise: Array = colour + field * np.exp(rng.uniform(0, 4))
    return noise


def _clutter(size: Size, colour: Array, rng: np.random.Generator) -> Array:
    canvas = np.full((2 * size[1], 2 * size[0], len(colour)), colour, np.uint8)
    count = int(rng.integers(20, 200))
    centres = rng.uniform(0, [2 * size[0], 2 * size[1]], (count, 1, 2))
    corners = centres + rng.normal(size=(count, 3, 2)) * np.exp(rng.uniform(1, 4.5, (count, 1, 1)))
    shades = colour + rng.normal(0, 40, (count, 1)) + rng.normal(0, 10, (count, len(colour)))
    for triangle, shade in zip(corners.astype(np.int32), shades.clip(0, 255).tolist(), strict=True):
        cv2.fillConvexPoly(canvas, triangle, shade)
    return halve(canvas)


def _props(size: Size, colour: Array, rng: np.random.Generator) -> Array:
    """Draw a heap of slabs and discs, hazed and blurred, on a floor."""
    colour = rng.permutation(colour) if rng.random() < 0.5 else colour
    floor = cv2.resize(_floor(size, colour, rng), None, fx=2, fy=2)
    canvas = floor.copy()
    middle, spread = rng.uniform(0, 2 * np.array(size)), np.exp(rng.uniform(2.7, 5.3))
    radii = spread * np.exp(rng.uniform(-3, 0, int(np.exp(rng.uniform(1, 4.5)))))
    for radius in np.sort(radii)[::-1].clip(2, 90):
        shade = colour * np.exp(rng.normal(0, 0.6) + rng.normal(0, 0.15, len(colour)))
        sides = 2 * radius, 2 * radius * np.exp(rng.uniform(-2, 0))
        shape = tuple(rng.normal(middle, spread / 2)), sides, rng.uniform(0, 180)
        if rng.random() < 0.4:
            cv2.ellipse(canvas, shape, shade.clip(0, 255).tolist(), cv2.FILLED)
        else:
            corners = cv2.boxPoints(shape).astype(np.int32)
            cv2.fillConvexPoly(canvas, corners, shade.clip(0, 255).tolist())
    clarity = rng.uniform(0.2, 1)
    hazed = halve(cv2.addWeighted(canvas, clarity, floor, 1 - clarity, 0))
    blurred = np.atleast_3d(cv2.GaussianBlur(hazed, (0, 0), rng.uniform(0.15, 1)))
    noisy: Array = blurred + rng.standard_normal((*hazed.shape[:2], 1), np.float32) / 2
    return noisy


def _floor(size: Size, colour: Array, rng: np.random.Generator) -> Array:
    """Draw unevenly lit water, with caustics, with the texture of a sea floor, or plain."""

    def mottle(cells: Size) -> Array:
        mottled: Array = _field(size, cells, 1, rng) + _field(size, cells, len(colour), rng) / 4
        return mottled

    light, kind = 0.15 * mottle((2, 3)), rng.random()
    if kind < 0.25:
        ripples = _field(size, (int(rng.integers(6, 40)), int(rng.integers(6, 40))), 1, rng)
        light += rng.uniform(0.1, 0.5) * np.exp(np.square(ripples) * -rng.uniform(3, 12))
    elif kind < 0.55:
        strength, slope = rng.uniform(0.02, 0.2), rng.random()
        for octave in (1, 2, 4, 8, 16):
            light += mottle((4 * octave, 3 * octave)) * (strength * octave**-slope)
    floor: Array = colour * np.exp(light)
    return floor


def _field(size: Size, cells: Size, channels: int, rng: np.random.Generator) -> Array:
    """Return smooth noise that varies over about so many cells."""
    coarse = rng.standard_normal((cells[1], cells[0], channels), np.float32)
    return np.atleast_3d(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC))
