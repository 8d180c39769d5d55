"""What the tile method learns before it factorises: the whitening, and which tiles matter."""

from collections.abc import Sequence

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.columns import Tiling, Whitening, local_contrast

_FRAMES = 200
_TILES = 20_000
_KEPT_TILES = 8000
_DIRECTIONS = 47
_DAMPING = 0.15
"""Added to every eigenvalue, as a share of their mean, so that noise is not whitened too."""
_MEAN_REMOVED = 0.8
_SOFTNESS = 0.3


def sample_tiles(
    frames: Sequence[Array], tiling: Tiling, rng: np.random.Generator
) -> tuple[Whitening, Array]:
    """Learn the whitening; return it with a sample of columns that favours structure to water."""
    chosen = rng.permutation(len(frames))[:_FRAMES]
    batches = []
    for turn, index in enumerate(chosen):
        frame = frames[index][:, ::-1] if turn % 2 else frames[index]
        cut = tiling.cut(local_contrast(frame))
        batches.append(cut[rng.permutation(len(cut))[: _TILES // len(chosen)]])
    tiles = np.concatenate(batches)

    pixels = tiling.tile[0] * tiling.tile[1]
    channel_means = np.kron(np.full((pixels, pixels), 1 / pixels), np.eye(tiles.shape[1] // pixels))
    flatten = np.eye(tiles.shape[1]) - _MEAN_REMOVED * channel_means
    variances, directions = np.linalg.eigh(flatten @ (tiles.T @ tiles / len(tiles)) @ flatten)
    gains = 1 / np.sqrt(variances + _DAMPING * variances.mean() + 1e-9)
    matrix = (flatten @ (directions * gains)[:, -_DIRECTIONS:]).astype(np.float32)

    norms = np.linalg.norm(tiles @ matrix, axis=1).astype(np.float64)
    whitening = Whitening(matrix, max(_SOFTNESS * float(np.median(norms)), 0.01))
    odds = np.minimum(norms, np.percentile(norms, 98)) ** 2 + 1e-12
    return whitening, whitening(tiles[rng.choice(len(tiles), _KEPT_TILES, p=odds / odds.sum())])
