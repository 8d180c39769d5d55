"""Accuracy on a footage folder: python -m benchmark.accuracy FOOTAGE [--peers]."""

import argparse
import math
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from benchmark.degradations import DEGRADATIONS, empty_frames
from benchmark.footage import Task, read_image, read_tasks
from benchmark.peers import PEERS, peer_features
from benchmark.table import print_table
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.framing import Framing
from k2dnmf_ros.detection.model import Model
from k2dnmf_ros.detection.rule import STANDARD_LIMIT
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.contrast import fit_contrast
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.examples import Examples, scores_of
from k2dnmf_ros.training.figures import auc, balanced_accuracy, time_parts
from k2dnmf_ros.training.fit import fit_model, framing_for
from k2dnmf_ros.training.train import separates

OURS, PAPER = "K2DNMF", "paper preset"
_UNMARKED = "AUC without familiarity"
_LIKE_TARGETS = {"posts": "gate", "gate": "posts", "board": "front_buoy"}
"""A word in a task's name, and a word that marks other sites' frames of a like target."""

Figures = dict[str, Any]


@cache
def _fitted(path: Path, framing: Framing, degradation: str = "") -> Array:
    image = read_image(path)
    fitted = framing.fit(DEGRADATIONS[degradation](image) if degradation else image)
    return framing.recolour(fitted)


def _foreign(task: Task, tasks: list[Task]) -> list[Path]:
    """List the frames of other sites, without those that show a like target."""
    others = [other for other in tasks if other.site != task.site]
    paths = {path for other in others for path in other.paths}
    for like in (like for word, like in _LIKE_TARGETS.items() if word in task.name):
        paths -= {path for path in paths if like in path.parent.name}
        for other in others:
            if like in other.name:
                paths -= set(compress(other.paths, other.is_target))
    return sorted(paths)


def _rates(degrees: Array, is_target: Array) -> Figures:
    flagged = degrees >= STANDARD_LIMIT
    hits, alarms = flagged[is_target].mean(), flagged[~is_target].mean()
    return {
        "AUC": auc(degrees, is_target) or 0,
        "hit rate": hits,
        "false-alarm rate": alarms,
        "balanced accuracy": balanced_accuracy(hits, alarms),
    }


def _degrees(model: Model, paths: list[Path], degradation: str = "") -> Array:
    framing = model.extractor.framing
    return np.array([model.judge(_fitted(path, framing, degradation)).degree for path in paths])


def _pointing(model: Model, task: Task, test: Array) -> Figures:
    """Measure how often our position, and the frame's centre, fall inside a labelled box."""
    inside = defaultdict(list)
    for index in test[task.is_target[test]]:
        ours = model.locate(model.judge(_fitted(task.paths[index], model.extractor.framing)))
        for name, (x, y) in {"position": ours or (-1, -1), "centre": (0.5, 0.5)}.items():
            if boxes := task.boxes[index]:
                inside[name].append(any(a <= x <= c and b <= y <= d for a, b, c, d in boxes))
    return {f"{name} in a box": float(np.mean(hits)) for name, hits in inside.items()}


def _k2dnmf(method: str, task: Task, fold: int, seed: int, foreign: list[Path]) -> Figures:
    settings = TrainingSettings(preset="paper" if method == PAPER else "default", seed=seed)
    train, test = np.flatnonzero(task.folds != fold), np.flatnonzero(task.folds == fold)
    frames = [_fitted(task.paths[index], framing_for(settings)) for index in train]
    dataset = Dataset(frames, task.is_target[train], task.sequences[train])
    model = fit_model(dataset, settings)
    paths, is_target = [task.paths[index] for index in test], task.is_target[test]
    figures = _rates(_degrees(model, paths), is_target)
    if foreign:
        figures["foreign flagged"] = np.mean(_degrees(model, foreign) >= STANDARD_LIMIT)
    if method == OURS:
        for name in DEGRADATIONS:
            degraded = _rates(_degrees(model, paths, name), is_target)
            figures[f"AUC lost, {name}"] = figures["AUC"] - degraded["AUC"]
        empty = np.array([model.matching_degree(frame) for frame in empty_frames()])
        figures["empty frames flagged"] = np.mean(empty >= STANDARD_LIMIT)
        figures["folds that need --force"] = not separates(model.provenance.held_out, settings)
        figures |= _pointing(model, task, test)
    return figures


def _peer(
    features: Array, rows: dict[Path, int], task: Task, fold: int, seed: int, foreign: list[Path]
) -> Figures:
    indices, train = np.array([rows[path] for path in task.paths]), task.folds != fold
    parts = time_parts(task.sequences[train], task.is_target[train])
    examples = Examples(features[:, indices[train]], task.is_target[train], parts)
    rule = fit_contrast(examples, np.random.default_rng(seed)).rule
    degrees = np.array([rule.degree(float(score)) for score in scores_of(rule, features[0])])
    figures = _rates(degrees[indices[~train]], task.is_target[~train])
    # Familiarity was designed for our descriptors, so each peer is also ranked without it.
    assert rule.contrast
    unmarked = replace(rule, contrast=replace(rule.contrast, usual_distance=math.inf))
    scores = scores_of(unmarked, features[0, indices[~train]])
    figures[_UNMARKED] = auc(scores, task.is_target[~train])
    if foreign:
        figures["foreign flagged"] = np.mean(degrees[[rows[p] for p in foreign]] >= STANDARD_LIMIT)
    return figures


def _every_path(tasks: list[Task]) -> list[Path]:
    return sorted({path for task in tasks for path in task.paths})


def _measure(tasks: list[Task], job: tuple[str, Task, int]) -> Figures:
    """Average one method's figures over a task's folds."""
    method, task, seed = job
    measure = partial(_k2dnmf, method)
    if method in PEERS:
        paths = _every_path(tasks)
        rows = {path: row for row, path in enumerate(paths)}
        measure = partial(_peer, peer_features(method, paths), rows)
    folds = [measure(task, fold, seed, _foreign(task, tasks)) for fold in np.unique(task.folds)]
    return {name: float(np.mean([f[name] for f in folds if name in f])) for name in folds[0]}


def _cells(runs: list[list[Figures]], name: str) -> Iterator[str]:
    """Yield one figure for each task, then the mean of tasks and its deviation between seeds."""
    present = [[run[name] for run in seeds] for seeds in runs if name in seeds[0]]
    yield from (f"{np.mean([r[name] for r in s]):.3f}" if name in s[0] else "" for s in runs)
    by_seed = np.mean(present, axis=0) if present else []
    spread = f" ± {np.std(by_seed, ddof=1):.3f}" if len(by_seed) > 1 else ""
    yield f"{np.mean(by_seed):.3f}{spread}" if present else ""


def main() -> None:
    """Train on all folds but one, test on that one, and print the averages."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peers", action="store_true", help="needs benchmark/requirements.txt")
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.footage)
    methods = [OURS, *([PAPER, *PEERS] if arguments.peers else [])]
    for name in PEERS.keys() & methods:
        peer_features(name, _every_path(tasks))

    jobs = [(m, task, seed) for m in methods for task in tasks for seed in range(arguments.seeds)]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        done = tqdm(pool.map(partial(_measure, tasks), jobs), total=len(jobs), disable=None)
        results = iter(list(done))
    runs = {m: [[next(results) for _ in range(arguments.seeds)] for _ in tasks] for m in methods}

    header = [*(task.name for task in tasks), "mean"]
    names = list(dict.fromkeys(name for seeds in runs[OURS] for name in seeds[0]))
    print_table(OURS, ["", *header], ([name, *_cells(runs[OURS], name)] for name in names))
    if arguments.peers:
        print_table("AUC", ["", *header], ([m, *_cells(runs[m], "AUC")] for m in methods))
        shown = [*names[1:5], _UNMARKED]
        rows = ([m, *(list(_cells(runs[m], name))[-1] for name in shown)] for m in methods)
        print_table("Mean of the tasks; rates are at the default limit", ["", *shown], rows)


if __name__ == "__main__":
    main()
