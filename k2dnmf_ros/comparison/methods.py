"""Every method behind one interface: fit on frames, then give other frames a matching degree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.comparison.two_sided import bdpca, nmf_2d, rc2dpca
from k2dnmf_ros.comparison.vectorised import mknmf, pnmf
from k2dnmf_ros.features.columns import ColumnExtractor
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.bases.columns import fit_column_extractor
from k2dnmf_ros.training.classifiers.one_class import ball
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.fit import fit_model
from k2dnmf_ros.training.recipe import Recipe

DEFAULT = "K2DNMF default"
PAPER = Recipe.of(TrainingSettings(preset="paper"))

Scorer = Callable[[Array], float]
"""From a frame at the paper's size, colour or grey, to its matching degree."""


class Transform(Protocol):
    """A fitted feature extractor."""

    def transform(self, frame: Array) -> Array:
        """Return the features of a grey uint8 frame as one vector."""


Fit = Callable[[Sequence[Array], int, np.random.Generator], Transform]


@dataclass(frozen=True)
class _K2dnmf:
    extractor: ColumnExtractor

    def transform(self, frame: Array) -> Array:
        return self.extractor.transform(frame).map.ravel()


def _k2dnmf(frames: Sequence[Array], iterations: int, rng: np.random.Generator) -> _K2dnmf:
    ranks = replace(PAPER.ranks, iterations=iterations)
    return _K2dnmf(fit_column_extractor(frames, PAPER.framing, ranks, rng, no_progress))


def _in_the_papers_ball(fit: Fit, training: Dataset, settings: TrainingSettings) -> Scorer:
    grey = PAPER.framing.recolour
    frames = [grey(training.frames[index]) for index in np.flatnonzero(training.is_target)]
    iterations = settings.iterations or PAPER.ranks.iterations
    method = fit(frames, iterations, np.random.default_rng(settings.seed))
    features = np.array([method.transform(frame) for frame in frames], np.float32)
    classifier = ball(features, np.ones((len(frames), 1), bool))
    return lambda frame: classifier.degrees(
        classifier.scores(method.transform(grey(frame))[None])
    ).item()


def _default(training: Dataset, settings: TrainingSettings) -> Scorer:
    # The frames are cropped already, and the default keeps its own number of iterations.
    target_only = bool(training.is_target.all())
    recipe = Recipe.of(TrainingSettings(seed=settings.seed, target_only=target_only))
    frames = [recipe.framing.fit(frame) for frame in training.frames]
    return fit_model(training.with_frames(frames), recipe).model.matching_degree


_PAPERS: dict[str, Fit] = {
    "BDPCA": bdpca,
    "RC2DPCA": rc2dpca,
    "2DNMF": nmf_2d,
    "PNMF": pnmf,
    "MKNMF": mknmf,
    "K2DNMF": _k2dnmf,
}
METHODS: dict[str, Callable[[Dataset, TrainingSettings], Scorer]] = {
    **{name: partial(_in_the_papers_ball, fit) for name, fit in _PAPERS.items()},
    DEFAULT: _default,
}
