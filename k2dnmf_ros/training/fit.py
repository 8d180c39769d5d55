"""A dataset to a model: factorise, classify, locate, and measure on held-out time."""

from dataclasses import asdict, dataclass, replace
from itertools import chain

import cv2
import numpy as np

from k2dnmf_ros import __version__
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.blankness import is_grey
from k2dnmf_ros.classifiers.classifier import Classifier
from k2dnmf_ros.classifiers.location.locator import Locator
from k2dnmf_ros.factorisation.update import orthogonality_error
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.model.provenance import BoxMetrics, Provenance, fingerprint
from k2dnmf_ros.progress import Progress, no_progress
from k2dnmf_ros.training.bases.columns import fit_column_extractor
from k2dnmf_ros.training.bases.tiles import fit_tile_extractor
from k2dnmf_ros.training.classifiers.examples import Augmentation
from k2dnmf_ros.training.classifiers.one_class import fit_ball, fit_nearest_target
from k2dnmf_ros.training.classifiers.region import fit_region_classifier
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.held_out import held_out_metrics
from k2dnmf_ros.training.location.box import fit_box_locator
from k2dnmf_ros.training.location.boxed import boxes_in_crop
from k2dnmf_ros.training.location.point import fit_point_locator
from k2dnmf_ros.training.maps import maps_of, stacked
from k2dnmf_ros.training.novelty import fit_scene_tests, only_background
from k2dnmf_ros.training.recipe import Recipe
from k2dnmf_ros.training.thresholds import at_false_alarm_rate
from k2dnmf_ros.training.variants import variants

_BASIS_FRAMES = 60


@dataclass(frozen=True)
class Fit:
    """A model, and what training found out about its footage."""

    model: Model
    dataset: Dataset
    held_out_degrees: Array
    """N x T: each example's matching degrees, from a classifier fitted without its fold."""
    only_background: list[int]
    """The recordings of water in which no target was seen."""


def fit_model(dataset: Dataset, recipe: Recipe, progress: Progress = no_progress) -> Fit:
    """Fit to examples in which each class that is learnt from spans at least two folds."""
    rng = np.random.default_rng(recipe.settings.seed)
    grey = recipe.framing.grey or all(map(is_grey, dataset.frames))
    recipe = replace(recipe, framing=replace(recipe.framing, grey=grey))
    dataset = dataset.with_frames([recipe.framing.recolour(frame) for frame in dataset.frames])
    learnt = dataset.subset(np.flatnonzero(dataset.is_target | recipe.uses_background))

    extractor = _fit_extractor(learnt, recipe, rng, progress)
    maps = stacked(
        maps_of(extractor, dataset.frames, len(dataset), "frames", progress), len(dataset)
    )
    classifier, scores = _fit_classifier(dataset, maps, extractor, recipe, rng, progress)
    scores = scores.astype(float)  # Old numpy would round a threshold to meet a float32.
    if rate := recipe.settings.false_alarm_rate:
        classifier = at_false_alarm_rate(classifier, scores, dataset, rate)

    locators, boxes = [], []
    for target in range(len(dataset.targets)):
        progress("Learning to locate", target / len(dataset.targets))
        locator, its_boxes = _fit_locator(dataset, target, maps, extractor, recipe, rng)
        locators.append(locator)
        boxes.append(its_boxes)
    progress("Learning to locate", 1)

    provenance = Provenance(
        __version__,
        asdict(recipe.settings),
        dataset.sources,
        held_out_metrics(dataset, scores, classifier.thresholds, boxes),
        _orthogonality_errors(extractor),
        np.array([fingerprint(frame) for frame in learnt.frames], np.int64),
    )
    scene_tests = fit_scene_tests(dataset, maps, np.arange(len(dataset)))
    model = Model(dataset.targets, extractor, classifier, tuple(locators), scene_tests, provenance)
    return Fit(model, dataset, classifier.degrees(scores), only_background(dataset, maps))


def _fit_extractor(
    dataset: Dataset, recipe: Recipe, rng: np.random.Generator, progress: Progress
) -> Extractor:
    if recipe.columns == "pixels":
        return fit_column_extractor(dataset.frames, recipe.framing, recipe.ranks, rng, progress)
    frames = [dataset.frames[index] for index in dataset.draw(_BASIS_FRAMES, rng)]
    frames += variants(dataset.frames, dataset.draw(_BASIS_FRAMES, rng), rng)
    shuffled = [frames[index] for index in rng.permutation(len(frames))]
    return fit_tile_extractor(shuffled, recipe.framing, recipe.ranks, rng, progress)


def _fit_classifier(
    dataset: Dataset,
    maps: Array,
    extractor: Extractor,
    recipe: Recipe,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Classifier, Array]:
    if recipe.classifier == "ball":
        return fit_ball(dataset, maps)
    if recipe.classifier == "nearest target":
        mirrors = (cv2.flip(frame, 1) for frame in dataset.frames)
        mirrored = maps_of(extractor, mirrors, len(dataset), "variants", progress)
        return fit_nearest_target(dataset, maps, stacked(mirrored, len(dataset)), rng)
    augmentation = Augmentation.of(dataset, rng)
    frames = augmentation.frames(dataset, rng)
    made_up = maps_of(extractor, frames, len(augmentation), "variants", progress)
    return fit_region_classifier(dataset, augmentation, chain(maps, made_up), rng, progress)


def _fit_locator(
    dataset: Dataset,
    target: int,
    maps: Array,
    extractor: Extractor,
    recipe: Recipe,
    rng: np.random.Generator,
) -> tuple[Locator | None, BoxMetrics | None]:
    if not recipe.uses_background:
        return None, None
    if boxed := boxes_in_crop(dataset, target, recipe.framing):
        return fit_box_locator(dataset, target, boxed, maps, extractor, rng)
    return fit_point_locator(dataset, target, maps, extractor, rng), None


def _orthogonality_errors(extractor: Extractor) -> tuple[float, float]:
    """Measure how far each basis is from orthogonal, leaving aside the pools' scale."""
    every = extractor.all_bases
    unit_pools = (bases.R / (np.linalg.norm(bases.R, axis=0) + 1e-20) for bases in every)
    return (
        max(orthogonality_error(bases.E, bases.landmarks.K) for bases in every),
        max(orthogonality_error(R, None) for R in unit_pools),
    )
