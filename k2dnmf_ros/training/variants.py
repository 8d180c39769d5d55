"""Changed copies of a frame that show the same thing: nearer, tilted, in other water."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.shrink import halve

_ZOOMS, _TILT, _COLOUR_SPREAD = (0.6, 2.3), 15.0, 0.25
_OBSTRUCTED = 0.25
_LOG = np.log(np.arange(256) + 40.0).astype(np.float32)


def variants(frames: Sequence[Array], origins: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Yield a variant of the frame at each of these indices: a mirror, a warp or a recolouring."""
    mirrored = set()
    for turn, index in enumerate(origins):
        if turn % 3 == 0 and index not in mirrored:
            mirrored.add(index)
            variant = cv2.flip(frames[index], 1)
        else:
            variant = warped(frames[index], random_warp(frames[index], rng, _ZOOMS, _TILT))
        if turn % 3 == 2:
            variant = recoloured(variant, rng)
        yield obstructed(variant, rng) if rng.random() < _OBSTRUCTED else variant


def scrambled(frame: Array, rng: np.random.Generator) -> Array:
    """Turn and recolour background beyond recognition. It is then clutter from no known place."""
    turned = warped(frame, random_warp(frame, rng, _ZOOMS, 180))
    return recoloured(turned, rng, 2 * _COLOUR_SPREAD, negative=rng.random() < 0.5)


def random_warp(
    frame: Array, rng: np.random.Generator, zooms: tuple[float, float], tilt: float
) -> Array:
    """Return a 2 x 3 map of pixel coordinates: a zoom, a tilt, a shift and perhaps a mirror."""
    size = np.array(frame.shape[1::-1], float)
    zoom = np.exp(rng.uniform(*np.log(zooms)))
    warp: Array = cv2.getRotationMatrix2D(tuple(size / 2), rng.uniform(-tilt, tilt), zoom)
    # Only so far that most of what was in view stays there.
    warp[:, 2] += rng.uniform(-1, 1, 2) * size * abs(zoom - 1) / 4
    if rng.random() < 0.5:
        warp[0] = [0, 0, size[0]] - warp[0]
    return warp


def warped(frame: Array, warp: Array, border: int = cv2.BORDER_REFLECT) -> Array:
    """Apply a warp at twice the size, so that a thin line survives a zoom out."""
    large = cv2.resize(frame, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    # The warp counts from a pixel's corner, and OpenCV from its centre.
    shift = 2 * warp[:, 2] + (warp[:, :2].sum(axis=1) - 1) / 2
    matrix = np.column_stack([warp[:, :2], shift])
    return halve(cv2.warpAffine(large, matrix, (large.shape[1], len(large)), borderMode=border))


def recoloured(
    frame: Array, rng: np.random.Generator, spread: float = _COLOUR_SPREAD, negative: bool = False
) -> Array:
    """Mix the log colours about their mean, as other water and another camera would."""
    channels = 1 if frame.ndim == 2 else 3
    mixing = np.eye(channels) + rng.normal(0, spread, (channels, channels))
    if negative:
        mixing -= 2 * mixing.mean(axis=0)
    logs = cv2.LUT(frame, _LOG)
    mean = np.array(cv2.mean(logs)[:channels])
    mixed = cv2.exp(cv2.transform(logs, np.column_stack([mixing, mean - mixing @ mean])))
    return np.asarray((mixed - 39.5).clip(0, 255), np.uint8)


def obstructed(frame: Array, rng: np.random.Generator) -> Array:
    """Add what belongs to a camera and not to its scene: dark edges, a round port or a caption."""
    frame, (height, width) = frame.copy(), frame.shape[:2]
    kind, dark = rng.integers(3), (int(rng.integers(30)),) * 3
    if kind == 0:
        left, right, top, bottom = rng.integers(0, 12, 4) * (rng.random(4) < 0.7)
        frame[:top] = frame[height - bottom :] = frame[:, :left] = dark[0]
        frame[:, width - right :] = dark[0]
    elif kind == 1:
        y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        radius = np.hypot(x, y * rng.uniform(0.7, 1))
        light = ((rng.uniform(1, 1.3) - radius) / np.exp(rng.uniform(-3, -0.5))).clip(0, 1)
        frame = np.asarray((np.atleast_3d(frame) * light[..., None]).reshape(frame.shape), np.uint8)
    else:
        text = "".join(map(chr, rng.integers(45, 91, rng.integers(6, 24))))
        strip = np.zeros((24, 4 * width), np.uint8)
        corner = int(rng.integers(2 * width)), 19
        cv2.putText(strip, text, corner, cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.4, 0.8), (255,), 2)
        ink = np.atleast_3d(halve(halve(strip))) / 255
        top = int(rng.integers(6)) if rng.random() < 0.5 else height - 6 - int(rng.integers(6))
        band = np.atleast_3d(frame)[top : top + 6]
        band[:] = band * (1 - ink) * rng.choice([1, 1, 0.2]) + 255 * ink
    return frame
