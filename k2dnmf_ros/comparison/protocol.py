"""Which frames train and which test: the paper's random split, and held-out stretches of time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.recordings.labels import TARGET
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.folds import FOLDS

RANDOM, TIME = "random", "held-out time"
TARGET_SETS, INTERFERENCE = ("targets 1", "targets 2"), "with interference"
FEWEST_PER_TYPE = 9
_MOST_INTERFERENCE = 600


@dataclass(frozen=True)
class Trial:
    """One repeat at one size. Arrays hold indices into the dataset."""

    split: str
    size: int
    repeat: int
    training: Array
    """`size` target frames, and background frames that only the default looks at."""
    tests: dict[str, Array]


def usable(dataset: Dataset, notes: list[str]) -> Dataset:
    """Leave out what is too short to split: one tiny type would shrink every other to its size."""
    keep = np.ones(len(dataset.frames), bool)
    for members in _types(dataset):
        keep[members] = len(members) >= FEWEST_PER_TYPE
    if not keep[dataset.is_target].any():
        raise TrainingError(
            f"no target recording has {FEWEST_PER_TYPE} samples: add longer --target footage"
        )
    if not keep.all():
        notes.append(f"left out target recordings with fewer than {FEWEST_PER_TYPE} samples")
    if (~dataset.is_target).sum() < FEWEST_PER_TYPE:
        keep &= dataset.is_target
        notes.append(
            f"with fewer than {FEWEST_PER_TYPE} background samples there is no interference set "
            "and no false-alarm rate, and saying yes to everything scores 100%"
        )
    kept = dataset.subset(np.flatnonzero(keep)).examples
    unnamed = [
        replace(each, targets=frozenset([TARGET] if each.targets else []), boxes=None)
        for each in kept
    ]
    return Dataset(unnamed, (TARGET,), dataset.sources)


def plan(dataset: Dataset, sizes: Sequence[int], repeats: int, seed: int) -> list[Trial]:
    """Lay out every trial, with the sizes scaled down to what the footage can supply."""
    types, rng = _types(dataset), np.random.default_rng(seed)
    trials = []
    for split in (RANDOM, TIME):
        # The paper trains on at most 1000 of its 1200 frames.
        supplies = [
            min(len(each) - len(each) // 6, len(each) - 3)
            if split == RANDOM
            else len(each) * 2 // 3
            for each in types
        ]
        scale = min(1, sum(balanced(supplies, sum(supplies))) / max(sizes))
        for size in sorted({max(round(size * scale), FOLDS, len(types)) for size in sizes}):
            for repeat in range(repeats):
                held = dataset.folds == repeat % FOLDS if split == TIME else None
                training, tests = _draw(dataset, types, balanced(supplies, size), held, rng)
                trials.append(Trial(split, size, repeat, training, tests))
    return trials


def balanced(supplies: Sequence[int], size: int) -> list[int]:
    """Deal out up to `size` frames so that no two types differ by over 10%, or by one frame."""
    ceiling = max(min(supplies) * 11 // 10, min(supplies) + 1)
    counts = [0] * len(supplies)
    for level in range(ceiling):
        for index, supply in enumerate(supplies):
            counts[index] += level < supply and sum(counts) < size
    return counts


def _types(dataset: Dataset) -> list[Array]:
    recordings = np.unique(dataset.recordings[dataset.is_target])
    return [np.flatnonzero(dataset.is_target & (dataset.recordings == each)) for each in recordings]


def _draw(
    dataset: Dataset,
    types: list[Array],
    counts: list[int],
    held: Array | None,
    rng: np.random.Generator,
) -> tuple[Array, dict[str, Array]]:
    def divide(members: Array, count: int) -> tuple[Array, Array]:
        shuffled = rng.permutation(members)
        if held is None:
            return shuffled[:count], shuffled[count:]
        return shuffled[~held[shuffled]][:count], shuffled[held[shuffled]]

    training, remaining = map(np.concatenate, zip(*map(divide, types, counts), strict=True))
    first, second, third = np.array_split(rng.permutation(remaining), 3)
    tests = dict(zip(TARGET_SETS, (first, second), strict=True))
    background = np.flatnonzero(~dataset.is_target)
    if len(background):
        learnt, unseen = divide(background, min(len(training), len(background) // 2))
        training = np.concatenate([training, learnt])
        tests[INTERFERENCE] = np.concatenate([third, unseen[:_MOST_INTERFERENCE]])
    return np.sort(training), tests
