"""What the detector makes of one frame of a stream."""

from collections.abc import Callable
from dataclasses import dataclass, field

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box, Picture
from k2dnmf_ros.classifiers.location.locator import Point
from k2dnmf_ros.detection.track import Place
from k2dnmf_ros.model.prediction import Prediction


@dataclass(frozen=True)
class Sighting:
    """One target in one sample. Coordinates are steadied, and are fractions of the picture.

    They are worked out when first asked for, and are the same whenever that is.
    """

    target: str
    degree: float
    """The matching degree. A frozen picture says nothing of the present, so there it is zero."""
    detected: bool
    """The debounced flag."""
    is_in_view: bool
    """Whether the flag is up and this very sample reaches the limit."""
    _place: Callable[[], Place] = field(repr=False)

    @property
    def position(self) -> Point | None:
        """The centre. None for a blank picture, or from a model trained without background."""
        return self._place().position

    @property
    def box(self) -> Box | None:
        """Left, top, right and bottom. None unless the target was trained with boxes."""
        return self._place().box

    @property
    def axis(self) -> float | None:
        """A long target's direction, in radians from the picture's x axis towards its y axis."""
        detection = self._place().detection
        return detection.axis if detection else None


@dataclass(frozen=True)
class Sample:
    """A frame that was scored."""

    picture: Picture
    frame: Array
    """The picture as the model sees it."""
    prediction: Prediction
    sightings: tuple[Sighting, ...]
    """One for each of the model's targets, in its order."""
    followed: Sighting
    """The one that the setting `target` chooses."""
    blindness: str = ""
    """"black", "white", "flat", FROZEN or TOO_SLOW if the sample vouches for nothing."""

    @property
    def degree(self) -> float:
        """The followed target's matching degree."""
        return self.followed.degree

    @property
    def detected(self) -> bool:
        """The followed target's flag."""
        return self.followed.detected
