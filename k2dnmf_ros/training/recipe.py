"""The user's settings, resolved once into what each part of training needs."""

from dataclasses import dataclass, replace
from typing import Literal

from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.settings import TrainingSettings


@dataclass(frozen=True)
class Ranks:
    """The sizes of a factorisation, under the names of their settings."""

    landmarks: int
    column_rank: int
    row_rank: int
    iterations: int


@dataclass(frozen=True)
class Preset:
    """A kind of extractor, at its usual size."""

    columns: Literal["tiles", "pixels"]
    size: Size
    ranks: Ranks


_BAR_LEVEL = 48
PRESETS = {
    "default": Preset("tiles", (160, 120), Ranks(320, 200, 80, 60)),
    "paper": Preset("pixels", (320, 240), Ranks(512, 200, 160, 300)),
}


@dataclass(frozen=True)
class Recipe:
    """How to fit a model."""

    framing: Framing
    columns: Literal["tiles", "pixels"]
    ranks: Ranks
    classifier: Literal["region", "nearest target", "ball"]
    settings: TrainingSettings
    """With the preset's sizes written out."""

    @classmethod
    def of(cls, settings: TrainingSettings) -> "Recipe":
        """Put the user's own sizes into the chosen preset."""
        preset = PRESETS[settings.preset]
        sizes = {name: getattr(settings, name) or own for name, own in vars(preset.ranks).items()}
        is_papers = preset.columns == "pixels"
        return cls(
            Framing(preset.size, settings.crop, is_papers, 0 if is_papers else _BAR_LEVEL),
            preset.columns,
            Ranks(**sizes),
            "ball" if is_papers else "nearest target" if settings.target_only else "region",
            replace(settings, **sizes),
        )

    @property
    def uses_background(self) -> bool:
        """Whether the model learns from background, rather than only being tested on it."""
        return self.classifier == "region"
