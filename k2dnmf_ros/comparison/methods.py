"""Every method behind one interface: fit on frames, then give other frames a matching degree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.comparison.two_sided import bdpca, nmf_2d, rc2dpca
from k2dnmf_ros.comparison.vectorised import mknmf, pnmf
from k2dnmf_ros.detection.extractor import Extractor
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.extractor import fit_extractor
from k2dnmf_ros.training.fit import fit_model, framing_for
from k2dnmf_ros.training.one_class import ball
from k2dnmf_ros.training.presets import preset_for

DEFAULT = "K2DNMF default"
PAPER_SETTINGS = TrainingSettings(preset="paper")

Scorer = Callable[[Array], float]
"""From a frame at the paper's size, colour or grey, to its matching degree."""


class Transform(Protocol):
    """A fitted feature extractor."""

    def transform(self, frame: Array) -> Array:
        """Return the features of a grey uint8 frame as one vector."""


Fit = Callable[[Sequence[Array], int, np.random.Generator], Transform]


@dataclass(frozen=True)
class _K2dnmf:
    extractor: Extractor

    def transform(self, frame: Array) -> Array:
        return self.extractor.describe(self.extractor.columns(frame))


def _k2dnmf(frames: Sequence[Array], iterations: int, rng: np.random.Generator) -> _K2dnmf:
    settings = replace(PAPER_SETTINGS, iterations=iterations)
    return _K2dnmf(
        fit_extractor(frames, framing_for(settings), preset_for(settings), rng, no_progress)
    )


def _under_the_papers_rule(fit: Fit, training: Dataset, settings: TrainingSettings) -> Scorer:
    grey = framing_for(PAPER_SETTINGS).recolour
    frames = [grey(training.frames[index]) for index in np.flatnonzero(training.is_target)]
    iterations = settings.iterations or preset_for(PAPER_SETTINGS).iterations
    method = fit(frames, iterations, np.random.default_rng(settings.seed))
    rule = ball(np.array([method.transform(frame) for frame in frames]))
    return lambda frame: rule.degree(float(rule.judge(method.transform(grey(frame))[None])[0][0]))


def _default(training: Dataset, settings: TrainingSettings) -> Scorer:
    # The frames are cropped already, and the default keeps its own number of iterations.
    settings = TrainingSettings(seed=settings.seed, target_only=bool(training.is_target.all()))
    frames = [framing_for(settings).fit(frame) for frame in training.frames]
    return fit_model(replace(training, frames=frames), settings).matching_degree


_PAPERS: dict[str, Fit] = {
    "BDPCA": bdpca,
    "RC2DPCA": rc2dpca,
    "2DNMF": nmf_2d,
    "PNMF": pnmf,
    "MKNMF": mknmf,
    "K2DNMF": _k2dnmf,
}
METHODS: dict[str, Callable[[Dataset, TrainingSettings], Scorer]] = {
    **{name: partial(_under_the_papers_rule, fit) for name, fit in _PAPERS.items()},
    DEFAULT: _default,
}
