"""What the tile method learns before it factorises: the whitening, and which tiles matter."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from scipy import linalg

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.features.whitening import Whitening

_COMPRESSED_FRAMES = 30
_TILES = 40_000
_KEPT_TILES = 16_000
_DAMPING = 0.5
"""Added to every variance, as a share of their mean, so that noise is not whitened too."""
_ARTEFACT_WEIGHT = 25.0


def fit_whitening(
    frames: Sequence[Array],
    cut: Callable[[Array], Array],
    directions: int,
    softness: float,
    rng: np.random.Generator,
) -> tuple[Whitening, Array]:
    """Return the whitening, and a sample of columns that favours structure to open water.

    `cut` gives a frame's tiles. `softness` is relative to the median tile's length.
    """
    batches, artefacts = [], []
    for turn, frame in enumerate(frames):
        every = _as_rows(cut(frame))
        rows = rng.permutation(len(every))[: _TILES // len(frames)]
        batches.append(every[rows])
        if turn < _COMPRESSED_FRAMES:
            artefacts.append(_as_rows(cut(_compressed(frame, rng)))[rows] - every[rows])
    tiles = np.concatenate(batches)
    matrix = whitening_matrix(tiles, np.concatenate(artefacts), directions)

    norms = np.linalg.norm(tiles @ matrix, axis=1).astype(np.float64)
    whitening = Whitening(matrix, max(softness * float(np.median(norms)), 0.01))
    odds = np.minimum(norms, np.percentile(norms, 98)) ** 2 + 1e-12
    return whitening, whitening(tiles[rng.choice(len(tiles), _KEPT_TILES, p=odds / odds.sum())])


def whitening_matrix(tiles: Array, artefacts: Array, directions: int) -> Array:
    """Keep the directions in which real structure most outweighs what compression makes up."""
    signal, noise = ((X.T @ X).astype(np.float64) / len(X) for X in (tiles, artefacts))
    damping = (_DAMPING * signal.diagonal().mean() + 1e-4 * noise.max() + 1e-9) * np.eye(len(noise))
    _, best_last = linalg.eigh(signal, signal + _ARTEFACT_WEIGHT * noise + damping)
    return np.ascontiguousarray(best_last[:, -directions:], np.float32)


def _as_rows(tiles: Array) -> Array:
    return tiles.reshape(-1, tiles.shape[-1])


def _compressed(frame: Array, rng: np.random.Generator) -> Array:
    """Return the frame as a camera with harsh JPEG compression would have given it."""
    # At the camera's scale, or the blocks would be far larger than any that a camera makes.
    large = cv2.resize(frame, None, fx=4, fy=4, interpolation=cv2.INTER_LINEAR)
    _, jpeg = cv2.imencode(".jpg", large, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 60))])
    decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED))
    return shrink(decoded, (frame.shape[1], len(frame)))
