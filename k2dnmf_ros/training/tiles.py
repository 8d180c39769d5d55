"""What the tile method learns before it factorises: the whitening, and which tiles matter."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import linalg

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.detection.columns import Tiling, Whitening, local_contrast

_FRAMES = 200
_COMPRESSED_FRAMES = 60
_TILES = 20_000
_KEPT_TILES = 8000
_DIRECTIONS = 32
_DAMPING = 0.15
"""Added to every variance, as a share of their mean, so that noise is not whitened too."""
_ARTEFACT_WEIGHT = 15.0
_SOFTNESS = 0.3


def sample_tiles(
    frames: Sequence[Array], tiling: Tiling, rng: np.random.Generator
) -> tuple[Whitening, Array]:
    """Learn the whitening; return it with a sample of columns that favours structure to water."""
    chosen = rng.permutation(len(frames))[:_FRAMES]
    batches, artefacts = [], []
    for turn, index in enumerate(chosen):
        frame = frames[index][:, ::-1] if turn % 2 else frames[index]
        cut = tiling.cut(local_contrast(frame))
        rows = rng.permutation(len(cut))[: _TILES // len(chosen)]
        batches.append(cut[rows])
        if turn < _COMPRESSED_FRAMES:
            artefacts.append(tiling.cut(local_contrast(_compressed(frame, rng)))[rows] - cut[rows])
    tiles = np.concatenate(batches)
    matrix = _whitening_matrix(tiles, np.concatenate(artefacts))

    norms = np.linalg.norm(tiles @ matrix, axis=1).astype(np.float64)
    whitening = Whitening(matrix, max(_SOFTNESS * float(np.median(norms)), 0.01))
    odds = np.minimum(norms, np.percentile(norms, 98)) ** 2 + 1e-12
    return whitening, whitening(tiles[rng.choice(len(tiles), _KEPT_TILES, p=odds / odds.sum())])


def _compressed(frame: Array, rng: np.random.Generator) -> Array:
    """Return the frame as a camera with harsh JPEG compression would have given it."""
    # At the camera's scale, or the blocks would be far larger than any that a camera makes.
    large = cv2.resize(frame, None, fx=4, fy=4, interpolation=cv2.INTER_LINEAR)
    _, jpeg = cv2.imencode(".jpg", large, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 60))])
    decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED))
    return shrink(decoded, (frame.shape[1], len(frame)))


def _whitening_matrix(tiles: Array, artefacts: Array) -> Array:
    """Keep the directions in which real structure most outweighs what compression makes up."""
    signal, noise = ((X.T @ X).astype(np.float64) / len(X) for X in (tiles, artefacts))
    damping = (_DAMPING * signal.diagonal().mean() + 1e-9) * np.eye(len(signal))
    _, directions = linalg.eigh(signal, signal + _ARTEFACT_WEIGHT * noise + damping)
    return np.ascontiguousarray(directions[:, -_DIRECTIONS:], np.float32)
