"""Pretrained networks' feature maps, through our region classifier with variants and decoys."""

import hashlib
import io
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path

import numpy as np

from benchmark.accuracy.foreign import foreign_shots
from benchmark.accuracy.presence import FOREIGN
from benchmark.accuracy.trials import (
    AUC,
    BALANCED,
    Figures,
    dataset_of,
    in_parallel,
    mean_of,
    rates,
)
from benchmark.footage import Shot, Task, read_image, read_tasks
from benchmark.networks import CACHE, NETWORKS, feature_maps
from benchmark.table import print_table
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.classifiers.region import RegionClassifier
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.training.classifiers.examples import Augmentation
from k2dnmf_ros.training.classifiers.region import fit_region_classifier
from k2dnmf_ros.training.variants import variants

_VARIANTS = 3
_DECOYS = 300
_LARGE, _SMALL = Framing((256, 192)), Framing((128, 96))
_CHOICES = ("with the mark-down", "without")


def run(folder: Path, seeds: range) -> None:
    """Print each group's means, from one seed: a network's features do not depend on it."""
    tasks = read_tasks(folder)
    results = iter(in_parallel(_measure, [(n, folder, task) for n in NETWORKS for task in tasks]))
    groups, rows = list(dict.fromkeys(task.group for task in tasks)), []
    for network in NETWORKS:
        runs = [(task.group, next(results)) for task in tasks]
        for choice in _CHOICES:
            by_group = (
                mean_of([r[choice] for _, r in g]) for _, g in groupby(runs, lambda r: r[0])
            )
            cells = [f"{means[AUC]:.3f} / {means[BALANCED]:.3f}" for means in by_group]
            foreign = mean_of([each[choice] for _, each in runs])[FOREIGN]
            rows.append([f"{network}, {choice}", *cells, f"{foreign:.3f}"])
    print_table("AUC / balanced accuracy", ["", *groups, FOREIGN], rows)


def _measure(network: str, folder: Path, task: Task) -> dict[str, Figures]:
    folds = [_fold(network, folder, task, *split) for split in task.splits()]
    return {choice: mean_of([each[choice] for each in folds]) for choice in _CHOICES}


def _fold(
    network: str, folder: Path, task: Task, training: list[Shot], test: list[Shot]
) -> dict[str, Figures]:
    indices = {shot.path: index for index, shot in enumerate(training)}
    decoys = [(indices[path], each) for path, each in _decoys(network, task) if path in indices]
    augmentation = Augmentation(
        np.repeat(np.arange(len(training)), _VARIANTS), np.array([index for index, _ in decoys])
    )
    own = [_maps(network, shot.path) for shot in training]
    maps = chain((each[0] for each in own), *(each[1:] for each in own), (m for _, m in decoys))
    dataset, rng = dataset_of(training, _SMALL), np.random.default_rng(0)
    marked, _ = fit_region_classifier(dataset, augmentation, maps, rng)
    # The mark-down's distance was chosen for our features, so each peer may also do without.
    unmarked = replace(marked, verifier=replace(marked.verifier, markdown=0))

    def figures(classifier: RegionClassifier) -> Figures:
        ours, foreign = (
            classifier.degrees(
                classifier.scores(np.array([_maps(network, s.path)[0] for s in shots], np.float32))
            )[:, 0]
            for shots in (test, foreign_shots(folder, task.name, training))
        )
        is_target = np.array([bool(shot.targets) for shot in test])
        return rates(ours, is_target) | {FOREIGN: float(np.mean(foreign >= STANDARD_LIMIT))}

    return dict(zip(_CHOICES, map(figures, (marked, unmarked)), strict=True))


def _maps(network: str, path: Path) -> Array:
    """Return the maps of a frame and its variants, which are cut from a larger copy than ours."""

    def images(rng: np.random.Generator) -> Iterable[Array]:
        image = read_image(path)
        return [image, *variants([_LARGE.fit(image)], np.zeros(_VARIANTS, int), rng)]

    return _cached(network, path.read_bytes(), images)


def _decoys(network: str, task: Task) -> list[tuple[Path, Array]]:
    """Return decoys, each with the frame that it was made from."""
    shots = [shot for shot in task.shots if shot.fold not in ("few", "test")]
    dataset = dataset_of(shots, _SMALL)
    odds = dataset.weights[:, 0] * ~dataset.is_target
    drawn = dataset.draw(_DECOYS, np.random.default_rng(0), odds)
    paths = [shots[index].path for index in drawn]
    images = partial(Augmentation(drawn[:0], drawn).frames, dataset)
    return list(zip(paths, _cached(network, str(paths).encode(), images), strict=True))


def _cached(
    network: str, content: bytes, images: Callable[[np.random.Generator], Iterable[Array]]
) -> Array:
    digest = hashlib.sha256(content).hexdigest()[:24]
    file = CACHE / network / f"{digest}.npy"
    if not file.exists():
        rng = np.random.default_rng(int(digest, 16))
        stream = io.BytesIO()
        np.save(stream, feature_maps(network, list(images(rng))).astype(np.float16))
        write_atomically(file, stream.getvalue())
    loaded: Array = np.load(file)
    return loaded
