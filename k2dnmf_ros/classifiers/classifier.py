"""What every classifier offers."""

from typing import Protocol

from k2dnmf_ros.arrays import Array

STANDARD_LIMIT = 0.8
"""Every threshold maps to this degree, so a control limit means the same for every model."""


class Classifier(Protocol):
    """Scores every target at once."""

    @property
    def thresholds(self) -> Array:
        """T: the score whose degree is STANDARD_LIMIT."""

    def scores(self, maps: Array) -> Array:
        """Return N x T for N feature maps. The higher a score, the likelier the target."""

    def degrees(self, scores: Array) -> Array:
        """Map scores (N x T) to the range 0 to 1."""
