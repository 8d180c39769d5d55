"""What the tile method learns before it factorises: the whitening, and which tiles matter."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.columns import Tiling, Whitening, local_contrast
from k2dnmf_ros.training.augmentation import compressed

_FRAMES = 200
_COMPRESSED_FRAMES = 60
_TILES = 20_000
_KEPT_TILES = 8000
_DIRECTIONS = 47
"""With the kernel's constant entry this makes 48, which suits the vector units."""
_DAMPING = 0.15
"""Added to every variance, as a share of their mean, so that noise is not whitened too."""
_ARTEFACT_WEIGHT = 15.0
_MEAN_REMOVED = 0.8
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
            artefacts.append(tiling.cut(local_contrast(compressed(frame, rng)))[rows] - cut[rows])
    tiles = np.concatenate(batches)
    matrix = _whitening_matrix(tiles, np.concatenate(artefacts), tiling)

    norms = np.linalg.norm(tiles @ matrix, axis=1).astype(np.float64)
    whitening = Whitening(matrix, max(_SOFTNESS * float(np.median(norms)), 0.01))
    odds = np.minimum(norms, np.percentile(norms, 98)) ** 2 + 1e-12
    return whitening, whitening(tiles[rng.choice(len(tiles), _KEPT_TILES, p=odds / odds.sum())])


def _whitening_matrix(tiles: Array, artefacts: Array, tiling: Tiling) -> Array:
    """Keep the directions in which real structure most outweighs what compression makes up."""
    values, pixels = tiles.shape[1], tiling.tile[0] * tiling.tile[1]
    channel_means = np.kron(np.full((pixels, pixels), 1 / pixels), np.eye(values // pixels))
    flatten = np.eye(values) - _MEAN_REMOVED * channel_means
    signal, noise = (flatten @ (X.T @ X / len(X)) @ flatten for X in (tiles, artefacts))
    damping = (_DAMPING * np.trace(signal) / values + 1e-9) * np.eye(values)
    _, directions = linalg.eigh(signal, signal + _ARTEFACT_WEIGHT * noise + damping)
    return np.asarray(flatten @ directions[:, -_DIRECTIONS:], np.float32)
