"""The region classifier, from feature maps of any kind."""

from collections.abc import Iterable

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Scaler
from k2dnmf_ros.classifiers.head import Finder, RegionScaler, Verifier
from k2dnmf_ros.classifiers.region import RegionClassifier
from k2dnmf_ros.classifiers.windows import Window
from k2dnmf_ros.progress import Progress, no_progress
from k2dnmf_ros.training.classifiers.examples import Augmentation, pool_all
from k2dnmf_ros.training.classifiers.finder import Penalty, fit_finder
from k2dnmf_ros.training.classifiers.verifier import fit_verifier, side_by_side
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.folds import FOLDS

WINDOWS = (Window(2), Window(4, 2), Window(0))
"""Small regions carry a model to another camera, and large ones gather a faint, spread target."""
_CONTEXT, _SHARPNESS = 0.5, 2.0
_PENALTY = Penalty(positive=0.01, negative=0.11)
"""A target should be known by what is there, and not by what scenery is missing."""
_USUAL_DISTANCE, _MARKDOWN = 0.9, 1.4
_LOGIT_WEIGHT, _LOGIT_CEILING = 0.05, 0.5
_THRESHOLD, _STEEPNESS = 0.465, 8.0
_SCALER_WINDOWS = 6000


def fit_region_classifier(
    dataset: Dataset,
    augmentation: Augmentation,
    maps: Iterable[Array],
    rng: np.random.Generator,
    progress: Progress = no_progress,
) -> tuple[RegionClassifier, Array]:
    """Fit to the maps of the examples, then of the augmentation's frames.

    Also return each example's scores (N x T) from both stages fitted without its fold.
    """
    pooled = pool_all(maps, len(dataset) + len(augmentation), WINDOWS, _CONTEXT)
    labels, folds = augmentation.labels(dataset), augmentation.folds(dataset)
    # One set of weights leaves out each fold, and the last leaves out nothing.
    weights = augmentation.weights(dataset) * (folds != np.c_[: FOLDS + 1])[..., None]
    fitted = []
    for done, windows in enumerate(pooled):
        progress("Learning the targets", done / len(WINDOWS))
        fitted.append(_fit_heads(windows, labels, weights, dataset.folds, rng))
    progress("Learning the targets", 1)
    finders, scalers, verifiers, logits, verified = zip(*fitted, strict=True)
    T = len(dataset.targets)
    means, spreads = np.array([(each.mean, each.spread) for each in scalers]).swapaxes(0, 1)
    classifier = RegionClassifier(
        WINDOWS,
        Finder(
            np.concatenate([each.weights for each in finders]),
            np.concatenate([each.biases for each in finders]),
            finders[0].sharpness,
        ),
        RegionScaler(Scaler(means.repeat(T, axis=0), spreads.repeat(T, axis=0)), unit_length=True),
        side_by_side(verifiers),
        _CONTEXT,
        _LOGIT_WEIGHT,
        _LOGIT_CEILING,
        np.full(T, _THRESHOLD),
        _STEEPNESS,
    )
    return classifier, classifier.combine(np.hstack(logits), np.hstack(verified))


def _fit_heads(
    windows: Array,
    labels: Array,
    weights: Array,
    folds: Array,
    rng: np.random.Generator,
) -> tuple[Finder, Scaler, Verifier, Array, Array]:
    """Fit every target's head for one size, and return their held-out logits and verified values.

    They are fitted once for each set of weights. `folds` covers the real examples, which are first.
    """
    every, T = windows.reshape(-1, windows.shape[2]), labels.shape[1]
    scaler = Scaler.of(every[rng.integers(len(every), size=_SCALER_WINDOWS)])
    region_scaler = RegionScaler(scaler, unit_length=True)
    shares = np.hstack(list(weights / weights.sum(axis=1, keepdims=True)))
    each_labels = np.tile(labels, len(weights))
    finders = fit_finder(windows, scaler, each_labels, shares, _PENALTY, _SHARPNESS)
    all_logits, all_regions = finders.find(windows)

    logits, verified = np.zeros((2, len(folds), T))
    for fold, fold_weights in enumerate(weights):
        columns, kept = slice(fold * T, fold * T + T), fold_weights[:, 0] > 0
        regions = region_scaler(all_regions[:, columns])
        verifier = side_by_side(
            [
                fit_verifier(
                    regions[kept, target],
                    labels[kept, target],
                    2 * len(folds) * fold_weights[kept, target],
                    rng,
                    _USUAL_DISTANCE,
                    _MARKDOWN,
                    unit_length=True,
                )
                for target in range(T)
            ]
        )
        held = np.flatnonzero(folds == fold)
        logits[held], verified[held] = all_logits[held, columns], verifier.verify(regions[held])
    finder = Finder(finders.weights[-T:], finders.biases[-T:], finders.sharpness)
    return finder, scaler, verifier, logits, verified
