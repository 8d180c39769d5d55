"""The one training function, behind the command, the node, the page and Python alike."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from k2dnmf_ros.model.model import Model
from k2dnmf_ros.outputs import MODEL, check_outputs
from k2dnmf_ros.progress import Progress, Warn
from k2dnmf_ros.recordings.footage import Footage, target_names
from k2dnmf_ros.recordings.labels import BACKGROUND
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.checks import check_classes, check_counts, check_held_out
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.fit import Fit, fit_model
from k2dnmf_ros.training.reading import read_dataset
from k2dnmf_ros.training.recipe import Recipe


def train(
    footage: Sequence[Footage],
    topic: str,
    settings: TrainingSettings,
    progress: Progress,
    warn: Warn,
) -> Fit:
    """Read the footage, and fit and check a model. Nothing is written."""
    recipe = Recipe.of(settings)
    has_background = any(row.label == BACKGROUND for each in footage for row in each.rows)
    check_classes(target_names(footage), has_background, recipe)
    dataset = read_dataset(footage, topic, settings.rate, recipe.framing, progress, warn)
    fit = fit_checked(dataset, recipe, progress, warn)
    if fit.only_background and recipe.uses_background:
        names = ", ".join(str(footage[index].path) for index in fit.only_background)
        warn(
            f"the water of {names} appears only as background, so the model may take that water "
            "itself for 'no target': add ten seconds of the target from there"
        )
    return fit


def fit_checked(dataset: Dataset, recipe: Recipe, progress: Progress, warn: Warn) -> Fit:
    """Fit a model, or raise TrainingError if there is too little to learn or it does not work."""
    check_counts(dataset, recipe)
    fit = fit_model(dataset, recipe, progress)
    check_held_out(fit, recipe, warn)
    return fit


def train_to_file(
    footage: Sequence[Footage],
    topic: str,
    settings: TrainingSettings,
    output: Path,
    progress: Progress,
    warn: Warn,
) -> Fit:
    """Train and save. An output that may not be written is refused before the slow part."""
    check_outputs([(output, MODEL)], [each.path for each in footage])
    fit = train(footage, topic, settings, progress, warn)
    fit.model.save(output)
    return replace(fit, model=Model.load(output))
