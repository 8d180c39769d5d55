"""A box from a few boxed frames, by ridge regressions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.box import BoxLocator, offset_unit
from k2dnmf_ros.classifiers.location.cells import BIAS, cell_centres
from k2dnmf_ros.classifiers.location.close_look import close_look, components_of, step_unit
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.model.provenance import BoxMetrics
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.folds import FOLDS
from k2dnmf_ros.training.location.boxed import BoxedView, boxed_views
from k2dnmf_ros.training.location.cells import fit_cell_features
from k2dnmf_ros.training.metrics import Guess, box_metrics

_BACKGROUND_FRAMES = 80
_SPREAD, _SMALLEST_SPREAD = 1 / 3, (0.045, 0.06)
_HOT, _HOT_WEIGHT = 0.3, 0.35
_HEAT_RIDGE, _VOTE_RIDGE, _REFINING_RIDGE = 0.05, 0.2, 0.2
_LOOKS = 3000
_JITTER = np.array([0.175, 0.175, 0.3, 0.3])
_SLIP = 0.012
"""Jitter of the centre as a share of the frame: the cells may miss a small box altogether."""
_REFINEMENTS = (1.05, 0.6)
"""How far off, in units of the jitter, the rough and the fine refinement expect the box to be."""
_MOST_TESTED = 60


@dataclass(frozen=True)
class _Ridge:
    """A weighted regression. Its normal equations add up over folds, so any can be left out."""

    grams: Array
    """Folds x F x F."""
    moments: Array
    totals: Array
    penalty: float

    @classmethod
    def of(cls, X: Array, Y: Array, weights: Array, folds: Array, penalty: float) -> "_Ridge":
        grams, moments, totals = [], [], []
        for rows in (np.flatnonzero((folds == fold) & (weights > 0)) for fold in range(FOLDS)):
            root = np.sqrt(weights[rows, None]).astype(np.float32)
            weighted = X[rows] * root
            grams.append(weighted.T @ weighted)
            moments.append(weighted.T @ (Y[rows] * root).astype(np.float32))
            totals.append(weights[rows].sum())
        return cls(np.array(grams), np.array(moments), np.array(totals), penalty)

    def solve(self, held_out: int) -> Array:
        kept = np.arange(FOLDS) != held_out
        gram = self.grams[kept].sum(axis=0)
        gram.flat[:: len(gram) + 1] += self.penalty * self.totals[kept].sum() + 1e-9
        return np.linalg.solve(gram, self.moments[kept].sum(axis=0)).astype(np.float32)


def fit_box_locator(
    dataset: Dataset,
    target: int,
    boxed: Mapping[int, Array],
    maps: Array,
    extractor: Extractor,
    rng: np.random.Generator,
) -> tuple[BoxLocator, BoxMetrics | None]:
    """Fit to the boxes' corners, given by example. The metrics are of held-out folds."""
    views = boxed_views(dataset, boxed, extractor, rng)
    odds = dataset.weights[:, target] * ~dataset.labels[:, target]
    background = dataset.draw(_BACKGROUND_FRAMES, rng, odds)
    sample = np.concatenate([[view.features.map for view in views], maps[background]])
    folds = np.append([view.fold for view in views], dataset.folds[background])
    cell_features = fit_cell_features(sample)
    cells = cell_features(sample)
    heat, votes, mean_size = _voting(views, cells, folds, rng)
    rough, fine = (_refinement(views, cells, reach, rng) for reach in _REFINEMENTS)

    def without(fold: int) -> BoxLocator:
        weights = np.hstack([heat.solve(fold), votes.solve(fold)])
        weights[-1, 3:] += mean_size / BIAS
        return BoxLocator(cell_features, weights, rough.solve(fold), fine.solve(fold))

    tested = []
    for fold in np.unique(dataset.folds[list(boxed)]):
        held = [index for index in boxed if dataset.folds[index] == fold]
        if len(held) < len(boxed):
            locator = without(fold)
            tested += [
                (_guess(locator, dataset.frames[index], extractor), boxed[index].tolist())
                for index in held[:: len(held) // _MOST_TESTED + 1]
            ]
    return without(FOLDS), box_metrics(tested)


def _voting(
    views: Sequence[BoxedView], cells: Array, folds: Array, rng: np.random.Generator
) -> tuple[_Ridge, _Ridge, Array]:
    """Regress a bump on each box's centre, and on the cells under it, the box itself."""
    centres = cell_centres(*views[0].features.map.shape[:2])
    heat, votes = np.zeros(cells.shape[:2]), np.zeros((*cells.shape[:2], 4))
    for index, view in enumerate(views):
        offsets, log_sizes = view.boxes[:, :2] - centres[:, None], view.boxes[:, 2:]
        sizes = np.exp(log_sizes)
        spreads = np.maximum(sizes * _SPREAD, _SMALLEST_SPREAD)
        bumps = np.exp(np.square(offsets / spreads).sum(axis=2) / -2)
        nearest = bumps.argmax(axis=1)
        offset = offsets[np.arange(len(centres)), nearest] / offset_unit(sizes[nearest])
        heat[index], votes[index] = bumps.max(axis=1), np.hstack([offset, log_sizes[nearest]])

    X, folds = cells.reshape(heat.size, -1), np.repeat(folds, len(centres))
    heat, votes = heat.ravel(), votes.reshape(-1, 4)
    is_hot = heat > _HOT * heat.max()
    is_cold = ~is_hot & (rng.random(len(heat)) < 1 / 3)
    weights = is_hot * _HOT_WEIGHT / max(is_hot.sum(), 1)
    weights += is_cold * (1 - _HOT_WEIGHT) / max(is_cold.sum(), 1)
    mean_size = np.concatenate([view.boxes for view in views])[:, 2:].mean(axis=0)
    votes[:, 2:] -= mean_size
    return (
        _Ridge.of(X, heat[:, None], weights, folds, _HEAT_RIDGE),
        _Ridge.of(X, votes, heat * is_hot, folds, _VOTE_RIDGE),
        mean_size,
    )


def _refinement(
    views: Sequence[BoxedView], cells: Array, reach: float, rng: np.random.Generator
) -> _Ridge:
    """Regress, from a close look at a box that was put wrong, how to put it right."""
    looks, corrections, folds = [], [], []
    for view, its_cells in zip(views, cells, strict=False):
        components = components_of(its_cells, view.features.map.shape)
        errors = rng.normal(0, reach * _JITTER, (_LOOKS // len(views) + 1, 4))
        wrong = view.boxes[rng.integers(len(view.boxes), size=len(errors))]
        wrong[:, 2:] -= errors[:, 2:]
        units = step_unit(np.exp(wrong[:, 2:]))
        errors[:, :2] += rng.normal(0, reach * _SLIP, units.shape) / units
        wrong[:, :2] -= errors[:, :2] * units
        looks += [close_look(view.features.contrast, components, box) for box in wrong.tolist()]
        corrections += list(errors)
        folds += [view.fold] * len(errors)
    weights = np.ones(len(looks))
    return _Ridge.of(
        np.array(looks), np.array(corrections), weights, np.array(folds), _REFINING_RIDGE
    )


def _guess(locator: BoxLocator, frame: Array, extractor: Extractor) -> Guess:
    location = locator.locate(extractor.transform(frame), None)
    return location.centre, location.box
