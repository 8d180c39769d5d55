"""Holding out whole stretches of a target, for the sake of checking their labels.

The folds cut stretches in time. A wrongly labelled stretch that spans two folds is learnt from
one and confirmed in the other, so the usual cross-validation cannot see it.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.region import RegionClassifier
from k2dnmf_ros.training.classifiers.examples import Augmentation
from k2dnmf_ros.training.classifiers.region import fit_region_classifier
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.fit import Fit
from k2dnmf_ros.training.folds import FOLDS

_LONGEST_GAP = 3
"""In usual spacings of a recording's examples. A longer gap is time that nobody labelled."""
_FEWEST_WITNESSES = 12
"""Samples of the target outside a stretch, below which they cannot speak against it."""
_MOST_STRETCHES, _MOST_WITNESSES = 48, 400
"""They bound the time that this takes."""


@dataclass(frozen=True)
class _Refolded(Dataset):
    """A dataset whose folds are given. An example in no fold is always learnt from."""

    given: Array = field(kw_only=True)

    @cached_property
    def folds(self) -> Array:
        return self.given


def stretches(dataset: Dataset, target: int) -> list[Array]:
    """Split the indices wherever the target's label or the recording changes, and at gaps."""
    gaps, shows = np.diff([each.time for each in dataset.examples]), dataset.labels[:, target]
    recordings = dataset.recordings
    is_within = recordings[1:] == recordings[:-1]
    breaks = ~is_within | (shows[1:] != shows[:-1])
    for recording in np.unique(recordings[1:][~breaks]):
        # Thinning spaces each class of a recording in its own way.
        for side in (shows[1:], ~shows[1:]):
            if (own := ~breaks & side & (recordings[1:] == recording)).any():
                breaks[own] = gaps[own] > _LONGEST_GAP * np.median(gaps[own])
    return np.split(np.arange(len(dataset)), np.flatnonzero(breaks) + 1)


def degrees_by_stretch(fit: Fit) -> Array:
    """Return the held-out degrees, with each stretch of a target scored by the others alone."""
    dataset, degrees = fit.dataset, fit.held_out_degrees.copy()
    if not isinstance(fit.model.classifier, RegionClassifier):
        return degrees
    cut = [
        (target, rows)
        for target, shows in enumerate(dataset.labels.T)
        for rows in stretches(dataset, target)
        if shows[rows[0]]
        and len(np.unique(dataset.folds[rows])) > 1
        and shows.sum() - len(rows) >= _FEWEST_WITNESSES
    ]
    cut = sorted(cut, key=lambda each: len(each[1]))[:_MOST_STRETCHES]
    for target in range(len(dataset.targets)):
        own = [rows for whose, rows in cut if whose == target]
        for first in range(0, len(own), FOLDS):
            rows, refitted = _refit(fit, target, own[first : first + FOLDS])
            degrees[rows, target] = refitted
    return degrees


def _refit(fit: Fit, target: int, held_out: list[Array]) -> tuple[Array, Array]:
    """Make each stretch a fold. Return the stretches' indices and their held-out degrees."""
    dataset, name, rng = fit.dataset, fit.dataset.targets[target], np.random.default_rng(0)
    folds = np.full(len(dataset), -1)
    for fold, rows in enumerate(held_out):
        folds[rows] = fold
    witnesses = dataset.draw(_MOST_WITNESSES, rng, dataset.weights[:, target])
    kept = np.union1d(np.flatnonzero(folds >= 0), witnesses)
    examples = [
        replace(each, targets=each.targets & {name}) for each in dataset.subset(kept).examples
    ]
    maps = (fit.model.extractor.transform(each.frame).map for each in examples)
    none = np.zeros(0, int)
    classifier, scores = fit_region_classifier(
        _Refolded(examples, (name,), given=folds[kept]), Augmentation(none, none), maps, rng
    )
    is_held_out = folds[kept] >= 0
    return kept[is_held_out], classifier.degrees(scores)[is_held_out, 0]
