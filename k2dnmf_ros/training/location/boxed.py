"""The frames that have boxes, multiplied by warping frame and boxes together."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.features.extractor import Extractor, Features
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.variants import random_warp, recoloured, warped

_VIEWS = 400
_ZOOMS, _TILT = (0.7, 1.45), 10.0
_LEAST_VISIBLE = 0.4
_SMALLEST = 0.005


@dataclass(frozen=True)
class BoxedView:
    """A frame, or a warp of one."""

    features: Features
    boxes: Array
    """B x 4, each x, y, log width and log height."""
    fold: int


def boxes_in_crop(dataset: Dataset, target: int, framing: Framing) -> dict[int, Array]:
    """Return, by example, the corners of a target's boxes that the crop leaves in view."""
    found = {}
    for index, example in enumerate(dataset.examples):
        boxes = (example.boxes or {}).get(dataset.targets[target], ())
        corners = [(*framing.into_crop(*box[:2]), *framing.into_crop(*box[2:])) for box in boxes]
        if len(visible := _visible(np.array(corners).reshape(-1, 4))):
            found[index] = visible
    return found


def boxed_views(
    dataset: Dataset, boxed: Mapping[int, Array], extractor: Extractor, rng: np.random.Generator
) -> list[BoxedView]:
    """Go round the boxed frames, first as they are and then warped, until there are enough."""
    indices, views = rng.permutation(list(boxed)), []
    for turn in range(_VIEWS):
        index = indices[turn % len(indices)]
        frame, corners = dataset.frames[index], boxed[index]
        if turn >= min(len(indices), _VIEWS // 2):
            warp = random_warp(frame, rng, _ZOOMS, _TILT)
            # A reflected border would show a second target, with no box.
            frame = warped(frame, warp, cv2.BORDER_REPLICATE)
            frame = recoloured(frame, rng) if rng.random() < 0.5 else frame
            corners = _visible(_moved(corners, warp, np.array(frame.shape[1::-1])))
        if len(corners):
            low, high = corners[:, :2], corners[:, 2:]
            boxes = np.hstack([(low + high) / 2, np.log(np.maximum(high - low, _SMALLEST))])
            views.append(BoxedView(extractor.transform(frame), boxes, dataset.folds[index]))
    return views


def _moved(corners: Array, warp: Array, size: Array) -> Array:
    """Warp the ellipses within the boxes: the boxes' own corners would make a tilt grow them."""
    low, high = corners[:, :2] * size, corners[:, 2:] * size
    centres = (low + high) / 2 @ warp[:, :2].T + warp[:, 2]
    halves = np.sqrt(np.square((high - low) / 2) @ np.square(warp[:, :2]).T)
    return np.hstack([(centres - halves) / size, (centres + halves) / size])


def _visible(corners: Array) -> Array:
    def areas(boxes: Array) -> Array:
        each: Array = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
        return each

    cut = corners.clip(0, 1)
    visible: Array = cut[areas(cut) > _LEAST_VISIBLE * areas(corners)]
    return visible
