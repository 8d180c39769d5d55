"""Where one target is, steadied from sample to sample.

Nothing here depends on a clock, so a replay gives the same places at any speed.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.classifiers.location.locator import Point
from k2dnmf_ros.detection.motion import carried
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.model.prediction import Detection

_LEAST_GAIN = 0.25
_FULL_GAIN_AT = 0.4
"""The disagreement, as a share of a box's size, from which the new box is taken as it is."""
_SAME_PLACE = 0.1


@dataclass(frozen=True, eq=False)
class Place:
    """A target's position and box, as far as the model knows them."""

    position: Point | None = None
    box: Box | None = None
    detection: Detection | None = None
    """Where they come from. Its axis is worked out only if someone asks."""
    frame: Array = field(default_factory=lambda: np.zeros(0), repr=False)
    """The frame in which it was there."""
    is_confirmed: bool = False
    """Whether the sample before put the box there too."""


class Track:
    """Remembers where a target was, for as long as the samples show it or its flag is up."""

    def __init__(self, framing: Framing) -> None:
        self._framing = framing
        self._last: Callable[[], Place] | None = None

    def see(
        self, detection: Detection, frame: Array, *, is_shown: bool, is_flagged: bool
    ) -> Callable[[], Place]:
        """Take a sample. Return a function that locates the target in it, at most once."""
        is_present = is_shown or is_flagged
        # The past counts even if nobody asked for it, or places would depend on who listens.
        last = self._last() if self._last and is_present else Place()
        # Not a method: that would be a cycle, and a dropped track would keep its frames for long.
        place = cache(partial(_locate, detection, frame, self._framing, last, is_shown))
        self._last = place if is_present else None
        return place


def _locate(
    detection: Detection, frame: Array, framing: Framing, last: Place, is_shown: bool
) -> Place:
    found = detection.near(last.position)
    position, box = found.position, found.box
    # A flag outlasts its target by a sample or more, in which the best place is any place.
    has_left = position and last.position and math.dist(position, last.position) > _SAME_PLACE
    if has_left and not is_shown:
        return last
    if not (box and (carry := _carried(last, box, frame, framing))):
        return Place(position, box, found, frame)
    expected, is_unchanged = carry
    overlaps = all(box[i] < expected[i + 2] and expected[i] < box[i + 2] for i in (0, 1))
    if last.is_confirmed and is_unchanged and not overlaps:
        # What was the target is still there, so a leap from it needs a second sample.
        return Place(_centre(expected), expected, last.detection, frame)
    box = _blend(expected, box)
    return Place(_centre(box), box, found, frame, is_confirmed=overlaps)


def _carried(last: Place, found: Box, frame: Array, framing: Framing) -> tuple[Box, bool] | None:
    """Move the last box with the picture, so that smoothing does not trail a moving target."""
    if not (box := last.box):
        return None
    corners = np.array([framing.into_crop(*box[:2]), framing.into_crop(*box[2:])])
    towards = np.array(framing.into_crop(*_centre(found)))
    if not (carry := carried(corners, last.frame, frame, towards)):
        return None
    top_left, bottom_right = carry[0].clip(0, 1).tolist()
    return (*framing.uncrop(*top_left), *framing.uncrop(*bottom_right)), carry[1]


def _centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _blend(expected: Box, found: Box) -> Box:
    """Trust the new box the more, the further it is from the expected one."""
    step = np.subtract(found, expected)
    size = (found[2] - found[0] + found[3] - found[1]) / 2
    disagreement = np.abs(step).max() / max(size, 1e-6)
    gain = min(_LEAST_GAIN + (1 - _LEAST_GAIN) * (disagreement / _FULL_GAIN_AT) ** 2, 1)
    left, top, right, bottom = (expected + gain * step).tolist()
    return left, top, right, bottom
