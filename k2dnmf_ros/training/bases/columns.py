"""The paper's extractor, on whole columns of grey pixels."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.factorisation.bases import ONE_ROW, Bases, Landmarks, column_basis, row_moments
from k2dnmf_ros.factorisation.clustering import cluster_start
from k2dnmf_ros.factorisation.kernel import Kernel
from k2dnmf_ros.factorisation.update import factorise
from k2dnmf_ros.features.columns import ColumnExtractor, pixel_columns
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.training.bases.pools import free_pools
from k2dnmf_ros.training.recipe import Ranks


def fit_column_extractor(
    frames: Sequence[Array],
    framing: Framing,
    ranks: Ranks,
    rng: np.random.Generator,
    progress: Progress,
) -> ColumnExtractor:
    """Factorise grey frames of the framing's size."""
    width, height = framing.size
    drawn = (frames[index] for index in rng.integers(len(frames), size=ranks.landmarks))
    Z = np.array([rng.choice(pixel_columns(frame)) for frame in drawn])
    R = free_pools(width, ranks.row_rank, rng)
    landmarks = Landmarks.of(Z, Kernel(1.0, 1 / height, 2), centred=True)
    E = cluster_start(Z, min(ranks.column_rank, len(Z)), rng)
    on_step = partial(progress, "Learning the column basis")
    E = column_basis(landmarks, map(pixel_columns, frames), E, ranks.iterations, on_step)
    S = row_moments(landmarks, E, map(pixel_columns, frames))
    R = factorise(R, S, None, ranks.iterations, partial(progress, "Learning the row basis"))
    return ColumnExtractor(framing, Bases(landmarks, E, ONE_ROW, R))
