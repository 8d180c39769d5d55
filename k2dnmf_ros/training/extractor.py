"""Learning the two bases from frames: the paper's Table 1."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.columns import columns_of
from k2dnmf_ros.detection.extractor import Extractor
from k2dnmf_ros.detection.framing import Framing
from k2dnmf_ros.factorisation.bases import Bases, Landmarks, column_basis, row_moments
from k2dnmf_ros.factorisation.landmarks import cluster, cluster_start
from k2dnmf_ros.factorisation.update import factorise, orthogonality_error
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.training.pools import free_pools, same_everywhere, tent_pools
from k2dnmf_ros.training.presets import Preset
from k2dnmf_ros.training.tiles import sample_tiles

_POOL_FRAMES = 24


def fit_extractor(
    frames: Sequence[Array],
    framing: Framing,
    preset: Preset,
    rng: np.random.Generator,
    progress: Progress,
) -> Extractor:
    """Factorise frames that are already in the framing's size and colour."""
    progress("Learning the column basis", 0)
    batches: Iterable[Array]
    grid = preset.tiling.grid(framing.size)
    if preset.on_tiles:
        whitening, tiles = sample_tiles(frames, preset.tiling, rng)
        Z, _ = cluster(tiles, preset.landmarks, rng, spherical=True)
        batches = [tiles]
        R = tent_pools(grid, preset.row_rank)
        frames = [frames[index] for index in rng.permutation(len(frames))[:_POOL_FRAMES]]
    else:
        whitening = None
        drawn = (frames[index] for index in rng.integers(len(frames), size=preset.landmarks))
        Z = np.array([rng.choice(columns_of(frame, preset.tiling, None)) for frame in drawn])
        batches = (columns_of(frame, preset.tiling, None) for frame in frames)
        R = free_pools(grid[0], preset.row_rank, rng)

    landmarks = Landmarks.of(Z, preset.kernel, centred=not preset.on_tiles)
    E = cluster_start(Z, min(preset.column_rank, len(Z)), rng)
    on_step = partial(progress, "Learning the column basis")
    E = column_basis(landmarks, batches, E, preset.iterations, on_step)
    stream = (columns_of(frame, preset.tiling, whitening) for frame in frames)
    on_step = partial(progress, "Learning the row basis")
    S = row_moments(landmarks, E, stream)
    S = same_everywhere(S, grid) if preset.on_tiles else S
    R = factorise(R, S, None, preset.row_iterations, on_step)
    if preset.on_tiles:
        R /= R.sum(axis=0) + np.float32(1e-20)
    return Extractor(framing, preset.tiling, whitening, Bases(landmarks, E, R))


def orthogonality_errors(bases: Bases) -> tuple[float, float]:
    """Measure how far each basis is from orthogonal, leaving aside the pools' scale."""
    R = bases.R / (np.linalg.norm(bases.R, axis=0) + 1e-20)
    return orthogonality_error(bases.E, bases.landmarks.K), orthogonality_error(R, None)
