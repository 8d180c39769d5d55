"""Synthetic frames of a gate and a buoy, with their true boxes, and a model of both."""

from functools import cache

from k2dnmf_ros.demo.pool import TARGETS, Pool
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.fit import fit_model
from k2dnmf_ros.training.recipe import Recipe

_pool = cache(Pool)
_TIMES = {(): 1.1, ("gate",): 5.1, ("buoy",): 13.1, ("gate", "buoy"): 21.1}


def run(seed=0, seconds=72, fps=1):
    """Yield the time, the frame and the box of each target in it."""
    for time in (index / fps + 0.1 for index in range(round(seconds * fps))):
        yield time, _pool(seed).frame(time), _pool(seed).boxes(time)


@cache
def showing(*names):
    """Return a frame of a run that `props_model` has not seen, and the boxes of these targets."""
    return _pool(2).frame(_TIMES[names]), _pool(2).boxes(_TIMES[names])


@cache
def props_model(boxed=tuple(TARGETS)):
    """A model of both targets. Those that are not `boxed` get a point."""
    recipe = Recipe.of(TrainingSettings())
    examples = [
        Example(
            recipe.framing.fit(frame),
            frozenset(boxes),
            seed,
            time,
            {name: [box] for name, box in boxes.items() if name in boxed},
        )
        for seed in (0, 1)
        for time, frame, boxes in run(seed)
    ]
    return fit_model(Dataset(examples, tuple(TARGETS)), recipe, no_progress).model
