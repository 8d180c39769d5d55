"""What a model makes of one frame. Whatever costs time is worked out only when it is asked for."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box, Size
from k2dnmf_ros.classifiers.location.axis import axis_at
from k2dnmf_ros.classifiers.location.locator import Location, Locator, Point
from k2dnmf_ros.classifiers.novelty import SceneTest
from k2dnmf_ros.features.extractor import Features
from k2dnmf_ros.features.framing import Framing


@dataclass(frozen=True, eq=False)
class View:
    """A frame's features, and how the frame lies in the camera's picture."""

    features: Features
    framing: Framing
    picture_size: Size


@dataclass(frozen=True, eq=False)
class Detection:
    """One target in one frame. Coordinates are fractions of the picture, from its top left.

    They say where the target is if it is there at all, which is for `matching_degree` to say.
    """

    target: str
    matching_degree: float
    _locator: Locator | None = field(default=None, repr=False)
    _view: View | None = field(default=None, repr=False)
    _near: Point | None = field(default=None, repr=False)

    @property
    def position(self) -> Point | None:
        """The centre. None for a blank picture, or from a model trained without background."""
        if not (self._view and self._location):
            return None
        return self._view.framing.uncrop(*self._location.centre)

    @property
    def box(self) -> Box | None:
        """Left, top, right and bottom. None unless the model was trained with boxes."""
        if not (self._view and self._location and (box := self._location.box)):
            return None
        return *self._view.framing.uncrop(*box[:2]), *self._view.framing.uncrop(*box[2:])

    @cached_property
    def axis(self) -> float | None:
        """The direction of a long target, in radians from the picture's x axis towards its y axis.

        It lies from -pi/2 up to pi/2, and is None if the target has no one direction.
        """
        view = self._view
        if not (view and self._location):
            return None
        left, top, right, bottom = view.framing.crop
        size = (right - left) * view.picture_size[0], (bottom - top) * view.picture_size[1]
        return axis_at(view.features.contrast, self._location, size)

    def near(self, position: Point | None) -> "Detection":
        """Return a detection that keeps to this position, unless another is clearly better."""
        if not (position and self._view):
            return self
        return replace(self, _near=self._view.framing.into_crop(*position))

    @cached_property
    def _location(self) -> Location | None:
        if not (self._locator and self._view):
            return None
        return self._locator.locate(self._view.features, self._near)


@dataclass(frozen=True, eq=False)
class Prediction:
    """Every target's detection in one frame, and what is known of the frame as a whole."""

    detections: tuple[Detection, ...]
    blank: str = ""
    """"black", "white" or "flat" if the frame shows nothing. Every degree is then zero."""
    _scene_tests: tuple[SceneTest, ...] = field(default=(), repr=False)
    _scene: tuple[Array, ...] = field(default=(), repr=False)
    """The frame and its feature map."""

    @property
    def best(self) -> Detection:
        """The detection with the highest degree."""
        return max(self.detections, key=lambda detection: detection.matching_degree)

    @cached_property
    def is_novel(self) -> bool:
        """Whether the frame is unlike all the training footage, target and background alike."""
        return any(test.is_novel(*self._scene) for test in self._scene_tests)
