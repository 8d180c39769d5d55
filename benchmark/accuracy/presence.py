"""Whether the flag is right, and whether new water is called new."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmark.accuracy.degradations import DEGRADATIONS, empty_frames
from benchmark.accuracy.foreign import foreign_shots
from benchmark.accuracy.trials import (
    AUC,
    BALANCED,
    Figures,
    degrees_of,
    in_parallel,
    mean_of,
    predictions,
    rates,
    trained,
)
from benchmark.footage import NEW_RUN, SAME_FOOTAGE, Shot, Task, read_tasks
from benchmark.table import print_table
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.detection.new_water import NewWater
from k2dnmf_ros.model.prediction import Prediction
from k2dnmf_ros.training.checks import separates

FOREIGN = "foreign flagged"
_EMPTY, _NEW_WATER, _FORCED = "empty flagged", "called new water", "needs --force"
_STRETCH = 10
"""Frames, which are about a second apart."""


def run(folder: Path, seeds: range) -> None:
    """Print a row for each task and group, and the losses to each degradation."""
    tasks = read_tasks(folder)
    results = iter(in_parallel(_measure, [(folder, t, seed) for t in tasks for seed in seeds]))
    runs = [(task, [next(results) for _ in seeds]) for task in tasks]
    columns = [AUC, BALANCED, "hit rate", "false-alarm rate", FOREIGN, _EMPTY, _NEW_WATER, _FORCED]
    rows, means = [], {}
    for group, members in groupby(runs, lambda each: each[0].group):
        names, by_task = zip(*((task.name, by_seed) for task, by_seed in members), strict=True)
        for name, by_seed in zip(names, by_task, strict=True):
            rows.append([group, name, *(f"{mean_of(by_seed)[column]:.3f}" for column in columns)])
        by_seed = [mean_of(one_seed) for one_seed in zip(*by_task, strict=True)]
        means[group] = mean_of(by_seed)
        rows.append([group, "**mean**", *(_with_spread(by_seed, column) for column in columns)])
    everything = mean_of([figures for _, by_seed in runs for figures in by_seed])
    rows.append(["all", "**mean**", *(f"{everything[column]:.3f}" for column in columns)])
    print_table("Presence", ["group", "task", *columns], rows)

    pairs = [(group, metric) for group in (SAME_FOOTAGE, NEW_RUN) for metric in (AUC, BALANCED)]
    print_table(
        "Lost to each degradation",
        ["", *(f"{group}: {metric}" for group, metric in pairs)],
        ([name, *(f"{means[g][f'{m}, {name}']:.3f}" for g, m in pairs)] for name in DEGRADATIONS),
    )


def _with_spread(by_seed: Sequence[Figures], name: str) -> str:
    values = [figures[name] for figures in by_seed]
    return f"{np.mean(values):.3f}" + f" ± {np.std(values):.3f}" * (name in (AUC, BALANCED))


def _measure(folder: Path, task: Task, seed: int) -> Figures:
    return mean_of([_fold(folder, task, *split, seed) for split in task.splits()])


def _fold(folder: Path, task: Task, training: list[Shot], test: list[Shot], seed: int) -> Figures:
    model, is_target = trained(training, seed).model, np.array([bool(s.targets) for s in test])
    results = predictions(model, test)
    figures = rates(degrees_of(results), is_target)
    if task.group in (SAME_FOOTAGE, NEW_RUN):
        for name in DEGRADATIONS:
            degraded = rates(degrees_of(predictions(model, test, name)), is_target)
            figures |= {f"{m}, {name}": figures[m] - degraded[m] for m in (AUC, BALANCED)}
    foreign = degrees_of(predictions(model, foreign_shots(folder, task.name, training)))
    empty = np.array([model.matching_degree(frame) for frame in empty_frames()])
    return figures | {
        FOREIGN: float(np.mean(foreign >= STANDARD_LIMIT)),
        _EMPTY: float(np.mean(empty >= STANDARD_LIMIT)),
        _NEW_WATER: _called_new(results),
        _FORCED: not separates(model.provenance.held_out[0]),
    }


def _called_new(results: Sequence[Prediction]) -> float:
    """Return the share of ten-second stretches, each watched afresh, that draw the warning."""
    warned = []
    for first in range(0, len(results) - _STRETCH + 1, _STRETCH):
        water, stretch = NewWater(), results[first : first + _STRETCH]
        warned.append(any(water.see(each.is_novel, time) for time, each in enumerate(stretch)))
    return float(np.mean(warned))
