"""Training on frames of a footage folder, scoring others, and doing many such jobs at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from benchmark.accuracy.degradations import DEGRADATIONS
from benchmark.footage import Shot, read_image
from k2dnmf_ros import Model
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.model.prediction import Prediction
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.fit import Fit, fit_model
from k2dnmf_ros.training.metrics import auc, balanced_accuracy
from k2dnmf_ros.training.recipe import Recipe

Figures = dict[str, float]
AUC, BALANCED = "AUC", "balanced accuracy"


@cache
def _fitted(path: Path, framing: Framing, degradation: str = "") -> tuple[Array, Size]:
    image = read_image(path)
    frame = framing.fit(DEGRADATIONS[degradation](image) if degradation else image)
    return frame, (image.shape[1], len(image))


def dataset_of(
    shots: Sequence[Shot], framing: Framing, targets: Sequence[str] = ("target",), boxed: int = 0
) -> Dataset:
    """Take each sequence as a recording. Of each target's boxes, `boxed` frames' are kept."""
    boxes: dict[Path, dict[str, Any]] = {}
    for name in targets:
        known = [shot for shot in shots if name in shot.boxes]
        for index in np.linspace(0, len(known) - 1, min(boxed, len(known))).round().astype(int):
            boxes.setdefault(known[index].path, {})[name] = known[index].boxes[name]
    sequences = sorted({shot.sequence for shot in shots})
    examples = [
        Example(
            _fitted(shot.path, framing)[0],
            shot.targets & set(targets),
            sequences.index(shot.sequence),
            boxes=boxes.get(shot.path),
        )
        for shot in shots
    ]
    return Dataset(examples, tuple(targets))


def trained(
    shots: Sequence[Shot], seed: int, targets: Sequence[str] = ("target",), boxed: int = 0
) -> Fit:
    """Fit a model with the default settings."""
    recipe = Recipe.of(TrainingSettings(seed=seed))
    return fit_model(dataset_of(shots, recipe.framing, targets, boxed), recipe)


def predictions(model: Model, shots: Sequence[Shot], degradation: str = "") -> list[Prediction]:
    """Score frames, as they are or degraded."""
    framing = model.extractor.framing
    return [model.predict(*_fitted(shot.path, framing, degradation)) for shot in shots]


def degrees_of(results: Sequence[Prediction], target: int = 0) -> Array:
    """Return one target's matching degrees."""
    return np.array([each.detections[target].matching_degree for each in results])


def rates(degrees: Array, is_target: Array) -> Figures:
    """Measure the ranking, and the flag at the default limit before debouncing."""
    flagged = degrees >= STANDARD_LIMIT
    hits, alarms = flagged[is_target].mean(), flagged[~is_target].mean()
    return {
        AUC: auc(degrees, is_target) or 0,
        BALANCED: balanced_accuracy(hits, alarms),
        "hit rate": hits,
        "false-alarm rate": alarms,
    }


def mean_of(figures: Sequence[Figures]) -> Figures:
    """Average each figure over the results that have it."""
    names = dict.fromkeys(name for each in figures for name in each)
    return {name: float(np.mean([f[name] for f in figures if name in f])) for name in names}


def in_parallel(function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Call a function with each job's arguments, on two cores."""
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        results = pool.map(function, *zip(*jobs, strict=True))
        return list(tqdm(results, total=len(jobs), disable=None, leave=False))
