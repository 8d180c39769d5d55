"""The two recipes that share one code path."""

from dataclasses import dataclass, replace

from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.detection.columns import Tiling
from k2dnmf_ros.factorisation.kernel import Kernel
from k2dnmf_ros.settings import TrainingSettings


@dataclass(frozen=True)
class Preset:
    """The sizes and the kernel of a factorisation."""

    size: Size
    tiling: Tiling
    kernel: Kernel
    on_tiles: bool
    """Whitened colour tiles and local pools; otherwise grey pixel columns, centred."""
    landmarks: int
    column_rank: int
    row_rank: int
    iterations: int
    row_iterations: int


PRESETS = {
    "default": Preset(
        (128, 96), Tiling((8, 8), 3), Kernel(0.5, 0.5, 16), True, 320, 200, 48, 100, 20
    ),
    "paper": Preset(
        (320, 240), Tiling((1, 240), 1), Kernel(1.0, 1 / 240, 2), False, 512, 200, 160, 300, 300
    ),
}


def preset_for(settings: TrainingSettings) -> Preset:
    """Return the chosen preset with the user's own sizes put in."""
    preset = PRESETS[settings.preset]
    return replace(
        preset,
        landmarks=settings.landmarks or preset.landmarks,
        column_rank=settings.column_rank or preset.column_rank,
        row_rank=settings.row_rank or preset.row_rank,
        iterations=settings.iterations or preset.iterations,
        row_iterations=settings.iterations or preset.row_iterations,
    )
