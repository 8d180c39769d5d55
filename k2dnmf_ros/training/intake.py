"""Labelled pictures to a dataset, wherever they come from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from k2dnmf_ros.camera.blankness import blankness, is_grey
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.model.provenance import Source
from k2dnmf_ros.progress import Warn
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.thinning import Thinning


class Intake:
    """Fits pictures to the framing, leaves out blank ones, and keeps a bounded number."""

    def __init__(self, targets: tuple[str, ...], framing: Framing, limit: int = 0) -> None:
        self._targets, self._framing = targets, framing
        self._thinning = Thinning(limit or 1200 + 200 * len(targets))
        self._sources: list[Source] = []

    def take(self, name: str, topic: str, pictures: Iterable[tuple[Example, Size]]) -> int:
        """Read one source's whole pictures, with the camera's size. Return how many were blank."""
        framing, counts = self._framing, Counter[bool]()
        blank, grey, size = 0, True, (0, 0)
        for example, its_size in pictures:
            if blankness(frame := framing.fit(example.frame)):
                blank += 1
                continue
            counts[bool(example.targets)] += 1
            grey, size = grey and is_grey(frame), its_size
            kept = framing.recolour(frame) if framing.grey else frame
            self._thinning.offer(replace(example, frame=kept))
        if counts:
            self._sources.append(Source(name, topic, size, grey, counts[True], counts[False]))
        return blank

    def dataset(self, warn: Warn) -> Dataset:
        """Return what was kept."""
        examples, offered = self._thinning.examples(), self._thinning.offered
        if len(examples) < offered:
            warn(f"using {len(examples)} of the {offered} labelled samples, evenly spaced")
        return Dataset(examples, self._targets, tuple(self._sources))
