"""Mean colour under our own rule. If it does as well, a model may have learnt the lighting."""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.training.contrast import fit_contrast
from k2dnmf_ros.training.examples import Examples
from k2dnmf_ros.training.figures import PARTS

_MOST_FRAMES = 600


def mean_colour(frame: Array) -> tuple[float, ...]:
    """Return a frame's mean blue, green and red; a grey frame has one value and two zeros."""
    return tuple(cv2.mean(frame)[:3])


def baseline_scores(colours: Array, is_target: Array, parts: Array) -> tuple[Array, Array] | None:
    """Return held-out scores and their labels for an even share of the frames.

    None if a class has too few frames to be in every part.
    """
    sides = [np.flatnonzero(side) for side in (is_target, ~is_target)]
    kept = np.concatenate([side[:: 2 * len(side) // _MOST_FRAMES + 1] for side in sides])
    examples = Examples(colours[None, kept].astype(np.float32), is_target[kept], parts[kept])
    if len(set(zip(examples.is_target, examples.parts, strict=True))) < 2 * PARTS:
        return None
    return fit_contrast(examples, np.random.default_rng(0)).held_out_scores, examples.is_target
