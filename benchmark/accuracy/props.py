"""What each target loses by sharing a model with the others."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmark.accuracy.location import BOXED_FRAMES, guesses
from benchmark.accuracy.trials import (
    BALANCED,
    Figures,
    degrees_of,
    in_parallel,
    mean_of,
    predictions,
    rates,
    trained,
)
from benchmark.footage import Task, read_props
from benchmark.table import print_table
from k2dnmf_ros import Model
from k2dnmf_ros.training.folds import time_folds
from k2dnmf_ros.training.metrics import box_metrics

_RUNS, _FEWEST_FRAMES = 3, 20
_COLUMNS = ("alone", "shared", "lost", "shared, 20 boxes: IoU ≥ 0.5")


def run(folder: Path, seeds: range) -> None:
    """Print each target's balanced accuracy alone and in a shared model."""
    tasks = [task for task in map(_with_folds, read_props(folder)) if len(_targets(task)) > 1]
    results = iter(in_parallel(_measure, [(task, seed) for task in tasks for seed in seeds]))
    means: dict[str, Figures] = {}
    for task in tasks:
        by_seed = [next(results) for _ in seeds]
        means |= {f"{task.name}: {t}": mean_of([r[t] for r in by_seed]) for t in _targets(task)}
    means["**mean**"] = mean_of(list(means.values()))
    rows = ([k, *(f"{v[c]:.3f}" if c in v else "" for c in _COLUMNS)] for k, v in means.items())
    print_table("Balanced accuracy of targets that share a model", ["", *_COLUMNS], rows)


def _targets(task: Task) -> list[str]:
    counts = Counter(name for shot in task.shots for name in shot.targets)
    return sorted(name for name, count in counts.items() if count >= _FEWEST_FRAMES)


def _with_folds(task: Task) -> Task:
    """Hold out whole runs where there are three, and thirds of each sequence elsewhere."""
    sequences = np.unique([shot.sequence for shot in task.shots], return_inverse=True)[1]
    if sequences.max() + 1 == _RUNS:
        return task
    labels = np.array([[name in shot.targets for name in _targets(task)] for shot in task.shots])
    folds = zip(task.shots, time_folds(sequences, labels), strict=True)
    return replace(task, shots=[replace(shot, fold=str(fold)) for shot, fold in folds])


def _measure(task: Task, seed: int) -> dict[str, Figures]:
    targets, splits = _targets(task), task.splits()
    shared = [trained(training, seed, targets, BOXED_FRAMES).model for training, _ in splits]

    def accuracy(models: list[Model], name: str) -> float:
        folds = [
            rates(
                degrees_of(predictions(model, test), model.index_of(name)),
                np.array([name in shot.targets for shot in test]),
            )
            for model, (_, test) in zip(models, splits, strict=True)
        ]
        return mean_of(folds)[BALANCED]

    figures = {}
    for name in targets:
        alone = accuracy([trained(training, seed, [name]).model for training, _ in splits], name)
        values = [alone, accuracy(shared, name)]
        values.append(alone - values[1])
        tested = zip(shared, splits, strict=True)
        if boxes := box_metrics([g for m, (_, test) in tested for g in guesses(m, test, name)]):
            values.append(boxes.overlapping or 0)
        figures[name] = dict(zip(_COLUMNS, values, strict=False))
    return figures
