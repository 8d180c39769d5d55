"""The tile extractor: one factorisation of fine structure, and one of broad colour."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.camera.shrink import halved
from k2dnmf_ros.factorisation.bases import Bases, Landmarks, column_basis, reduced_set
from k2dnmf_ros.factorisation.clustering import cluster, cluster_start
from k2dnmf_ros.factorisation.kernel import Kernel
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.features.normalisation import Normalisation
from k2dnmf_ros.features.tiles import Scale, TileExtractor
from k2dnmf_ros.features.tiling import Tiling
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.training.bases.pools import learn_pools, pool_grid
from k2dnmf_ros.training.bases.whitening import fit_whitening
from k2dnmf_ros.training.recipe import Ranks

_KERNEL = Kernel(0.5, 0.5, 16)
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -1, 0]], np.float32)
"""From blue, green and red to luminance, red less green, and blue less green."""
_COUPLING, _PORT_MARGIN = 0.15, 0.1
_POOL_FRAMES = 8
_ROW_STEPS = 1 / 6
"""For each step of the column basis. The pools start close to where they end."""


@dataclass(frozen=True)
class _ScalePlan:
    halvings: int
    surround: int
    tiling: Tiling
    directions: int
    softness: float
    share: float
    """Of the landmarks, and of the parts."""


_SCALES = (
    # Against the local mean: edges, thin posts and small buoys, in any light.
    _ScalePlan(1, 11, Tiling((5, 5), 2, 2), 32, 0.6, 3 / 5),
    # Against the whole frame's mean: the colour of a prop too large for a tile to see its edge.
    _ScalePlan(2, 0, Tiling((3, 3), 1, 2), 16, 0.8, 2 / 5),
)


def fit_tile_extractor(
    frames: Sequence[Array],
    framing: Framing,
    ranks: Ranks,
    rng: np.random.Generator,
    progress: Progress,
) -> TileExtractor:
    """Factorise a shuffled sample of frames that are in the framing's size and colour."""
    grid, scales = pool_grid(framing.size, ranks.row_rank), []
    for done, plan in enumerate(_SCALES):
        progress("Learning the bases", done / len(_SCALES))
        scales.append(_fit_scale(frames, plan, grid, ranks, rng))
    progress("Learning the bases", 1)
    return TileExtractor(framing, tuple(scales), square_roots=2, floor=0.0)


def _fit_scale(
    frames: Sequence[Array], plan: _ScalePlan, grid: Size, ranks: Ranks, rng: np.random.Generator
) -> Scale:
    mixing = _OPPONENTS if frames[0].ndim == 3 else np.ones((1, 1), np.float32)
    normalisation = Normalisation(40.0, mixing, plan.surround, 0.002, _COUPLING, _PORT_MARGIN)

    def cut(frame: Array) -> Array:
        return plan.tiling.cut(normalisation(halved(frame, plan.halvings)))

    whitening, A = fit_whitening(frames, cut, plan.directions, plan.softness, rng)
    Z, _ = cluster(A, math.ceil(ranks.landmarks * plan.share), rng, spherical=True)
    landmarks = Landmarks.of(Z, _KERNEL, centred=False)
    p = min(math.ceil(ranks.column_rank * plan.share), len(Z))
    E = column_basis(landmarks, [A], cluster_start(Z, p, rng), ranks.iterations)
    landmarks, E = reduced_set(landmarks, E)

    blocks = (whitening(cut(frame)) for frame in frames[:_POOL_FRAMES])
    height, width = halved(frames[0], plan.halvings).shape[:2]
    H = np.hstack([landmarks.block_k(each) for each in blocks])
    H = H.reshape(*plan.tiling.grid((width, height))[::-1], -1)
    steps = math.ceil(ranks.iterations * _ROW_STEPS)
    down, across = learn_pools(H, grid[1], steps), learn_pools(H.swapaxes(0, 1), grid[0], steps)
    bases = Bases(landmarks, E, down, across)
    return Scale(plan.halvings, normalisation, plan.tiling, whitening, bases)
