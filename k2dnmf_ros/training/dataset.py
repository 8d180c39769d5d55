"""The frames to train on, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.model.provenance import Source
from k2dnmf_ros.training.folds import time_folds

_SHORTEST_RECORDING = 8
_CROWDING = 0.7


@dataclass(frozen=True)
class Example:
    """One labelled sample."""

    frame: Array
    """Fitted to the model's framing."""
    targets: frozenset[str]
    """Those that it shows. All others are absent."""
    recording: int = 0
    time: float = 0.0
    boxes: Mapping[str, Sequence[Box]] | None = None
    """As fractions of the whole picture."""
    original: str = ""
    """A name that the copies of one image share, or empty."""


@dataclass(frozen=True)
class Dataset:
    """N examples, in time order within each recording, of T targets."""

    examples: Sequence[Example]
    targets: tuple[str, ...]
    sources: tuple[Source, ...] = ()

    def __len__(self) -> int:
        return len(self.examples)

    def subset(self, indices: Array) -> "Dataset":
        """Keep the examples at these indices."""
        return replace(self, examples=[self.examples[index] for index in indices])

    def with_frames(self, frames: Sequence[Array]) -> "Dataset":
        """Put these frames in place of the examples' own."""
        pairs = zip(self.examples, frames, strict=True)
        return replace(self, examples=[replace(each, frame=frame) for each, frame in pairs])

    @cached_property
    def frames(self) -> list[Array]:
        """Each example's frame."""
        return [each.frame for each in self.examples]

    @cached_property
    def labels(self) -> Array:
        """N x T: whether each example shows each target."""
        rows = [[name in each.targets for name in self.targets] for each in self.examples]
        return np.array(rows, bool).reshape(len(self), len(self.targets))

    @cached_property
    def is_target(self) -> Array:
        """Whether each example shows any target."""
        return np.array([bool(each.targets) for each in self.examples], bool)

    @cached_property
    def recordings(self) -> Array:
        """Which recording each example is from."""
        return np.array([each.recording for each in self.examples], int)

    @cached_property
    def copies(self) -> Array:
        """A number that the copies of one image share, and no other examples."""
        first: dict[str | int, int] = {}
        names = (each.original or index for index, each in enumerate(self.examples))
        return np.array([first.setdefault(name, len(first)) for name in names], int)

    @cached_property
    def folds(self) -> Array:
        """Which fold each example is held out in."""
        return time_folds(self.recordings, self.labels, self.copies)

    @cached_property
    def weights(self) -> Array:
        """N x T, each column summing to 1: what an example counts for in learning each target.

        The two classes weigh the same. Within one, a long recording's frames weigh less each, so
        that ten seconds from a new pool count beside an hour from the old.
        """
        weights = np.zeros(self.labels.shape)
        for column, shows in zip(weights.T, self.labels.T, strict=True):
            for side in (side for side in (shows, ~shows) if side.any()):
                counts = np.bincount(self.recordings[side])[self.recordings[side]]
                crowded = np.maximum(counts, _SHORTEST_RECORDING) ** -_CROWDING
                column[side] = crowded / crowded.sum()
        normalised: Array = weights / weights.sum(axis=0)
        return normalised

    def draw(self, count: int, rng: np.random.Generator, weights: Array | None = None) -> Array:
        """Pick indices as evenly as their weights allow, in order and with repeats."""
        ends = np.cumsum(self.weights.mean(axis=1) if weights is None else weights)
        return np.searchsorted(ends / ends[-1], (np.arange(count) + rng.random()) / count)
