"""The feature maps of many frames."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.progress import Progress


def maps_of(
    extractor: Extractor, frames: Iterable[Array], count: int, what: str, progress: Progress
) -> Iterator[Array]:
    """Yield each of `count` frames' maps. `what` names them in the progress."""
    for done, frame in enumerate(frames, 1):
        progress(f"Describing the {what}", done / count)
        yield extractor.transform(frame).map


def stacked(maps: Iterator[Array], count: int) -> Array:
    """Stack a stream without holding it twice."""
    first = next(maps)
    stack = np.empty((count, *first.shape), np.float32)
    for index, each in enumerate(chain([first], maps)):
        stack[index] = each
    return stack
