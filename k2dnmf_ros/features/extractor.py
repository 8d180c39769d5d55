"""What every extractor offers."""

from dataclasses import dataclass
from typing import Protocol

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.factorisation.bases import Bases
from k2dnmf_ros.features.framing import Framing


@dataclass(frozen=True)
class Features:
    """One frame, as the classifiers see it."""

    map: Array
    """Y, laid out as rows x columns x p: how strongly each part responds in each pool."""
    contrast: Array
    """The normalised frame, which is finer than the map and so sharpens a location."""


class Extractor(Protocol):
    """A fitted K2DNMF."""

    @property
    def framing(self) -> Framing:
        """The crop, size and colour of the frames that it takes."""

    @property
    def all_bases(self) -> tuple[Bases, ...]:
        """Each pair of a column and a row basis."""

    def transform(self, frame: Array) -> Features:
        """Return the features of a frame that has been fitted to the framing."""
