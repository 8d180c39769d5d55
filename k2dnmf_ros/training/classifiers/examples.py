"""What the region classifier learns from: the frames, their variants, and decoys."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.windows import Window, windows_of
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.decoys import decoy
from k2dnmf_ros.training.variants import scrambled, variants

_VARIANTS_EACH, _FEWEST_VARIANTS, _MOST_VARIANTS = 3, 300, 1500
_MOST_DECOYS = 600
_DECOY_WEIGHT = 0.25
_OWN_SHARES = 2
_BATCH = 16


@dataclass(frozen=True)
class Augmentation:
    """For each made-up frame, the index of the example that it is made from."""

    variants: Array
    decoys: Array

    @classmethod
    def of(cls, dataset: Dataset, rng: np.random.Generator) -> "Augmentation":
        """Give the examples that weigh most, such as those of a short visit, the most variants."""
        count = min(max(_VARIANTS_EACH * len(dataset), _FEWEST_VARIANTS), _MOST_VARIANTS)
        odds = dataset.weights.mean(axis=1) * (~dataset.is_target | dataset.is_target.all())
        decoys = dataset.draw(min(_MOST_DECOYS, count // 2), rng, odds)
        return cls(dataset.draw(count, rng), decoys)

    def __len__(self) -> int:
        return len(self.variants) + len(self.decoys)

    def frames(self, dataset: Dataset, rng: np.random.Generator) -> Iterator[Array]:
        """Yield the variants and then the decoys, of which some are real background, scrambled."""
        yield from variants(dataset.frames, self.variants, rng)
        for index in self.decoys:
            is_scrambled = not dataset.is_target[index] and rng.random() < 0.4
            yield (scrambled if is_scrambled else decoy)(dataset.frames[index], rng)

    def labels(self, dataset: Dataset) -> Array:
        """Return the labels of the examples, the variants and the decoys."""
        nothing = np.zeros_like(dataset.labels[self.decoys])
        return np.concatenate([dataset.labels, dataset.labels[self.variants], nothing])

    def weights(self, dataset: Dataset) -> Array:
        """Return their weights. An example shares its own with its variants, and counts as two."""
        shares = _OWN_SHARES + np.bincount(self.variants, minlength=len(dataset))
        each = dataset.weights / shares[:, None] * (1 - _DECOY_WEIGHT)
        decoys = np.full_like(each[self.decoys], _DECOY_WEIGHT / max(len(self.decoys), 1))
        return np.concatenate([_OWN_SHARES * each, each[self.variants], decoys])

    def folds(self, dataset: Dataset) -> Array:
        """Return their folds: whatever is made from a held-out example is held out with it."""
        return np.concatenate([dataset.folds, dataset.folds[np.append(self.variants, self.decoys)]])


def pool_all(
    maps: Iterable[Array], count: int, sizes: Sequence[Window], context: float
) -> list[Array]:
    """Return each size's windows for a stream of `count` maps, without holding the maps too."""
    stream, pooled = iter(maps), list[Array]()
    for first in range(0, count, _BATCH):
        every, counts = windows_of(np.array(list(islice(stream, _BATCH)), "f4"), sizes, context)
        batch = np.split(every, np.cumsum(counts[:-1]), axis=1)
        pooled = pooled or [np.empty((count, *each.shape[1:]), np.float32) for each in batch]
        for whole, part in zip(pooled, batch, strict=True):
            whole[first : first + _BATCH] = part
    return pooled
