"""Other ways to describe a frame, to be judged by the same rule as ours."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmark.footage import read_image
from benchmark.networks import CACHE, dinov2_small, resnet18
from k2dnmf_ros.arrays import Array


def _mean_colour() -> Callable[[Array], Array]:
    return lambda bgr: np.array(cv2.mean(bgr)[:3])


def _hog() -> Callable[[Array], Array]:
    size = (128, 96)
    hog = cv2.HOGDescriptor(size, (32, 32), (16, 16), (16, 16), 9)
    return lambda bgr: np.ravel(hog.compute(cv2.resize(bgr, size, interpolation=cv2.INTER_AREA)))


PEERS = {
    "mean colour": _mean_colour,
    "HOG": _hog,
    "ResNet-18": resnet18,
    "DINOv2-small": dinov2_small,
}


def peer_features(name: str, paths: Sequence[Path]) -> Array:
    """Return 2 x N x D: the features of each image and of its mirror, cached by content."""
    digest = hashlib.sha256(name.encode())
    for path in paths:
        digest.update(path.read_bytes())
    cached = CACHE / f"{digest.hexdigest()[:24]}.npy"
    if not cached.exists():
        describe = PEERS[name]()
        images = map(read_image, paths)
        pairs = [(describe(image), describe(cv2.flip(image, 1))) for image in images]
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(cached, np.array(pairs, np.float32).swapaxes(0, 1))
    features: Array = np.load(cached)
    return features
