"""k2dnmf_ros.train."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from k2dnmf_ros.api.calling import Targets, check_names, paths, target_paths, warning_the_caller
from k2dnmf_ros.api.images import NAME, image_dataset
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.progress import Progress, Warn, no_progress
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.recordings.labels.whole import Given, Listed
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training import train as training
from k2dnmf_ros.training.checks import SeparationError, check_classes
from k2dnmf_ros.training.disputes import find_disputes
from k2dnmf_ros.training.findings import dispute_lines
from k2dnmf_ros.training.fit import Fit
from k2dnmf_ros.training.recipe import Recipe
from k2dnmf_ros.training.verdicts import verdicts


def train(
    *,
    target: Targets = (),
    background: Listed = (),
    labels: Given | Iterable[Any] | None = None,
    images: Iterable[Array] | None = None,
    topic: str = "",
    progress: Progress = no_progress,
    **settings: Any,
) -> Model:
    """Train a model as `k2dnmf train` does, and return it. Nothing is written.

    From recordings, give `target` and `background` paths, or the path of a `labels` file. From
    arrays, give BGR or grey `images` in time order, and in `labels` an entry for each: a name,
    "background", a list of names, or a dictionary of names and boxes. The `settings` are the
    command's options, such as `crop` and `seed`. Raises K2dnmfError.
    """
    check_names(settings, TrainingSettings.specs())
    chosen, whole = TrainingSettings(**settings), (target_paths(target), paths(background))
    names: Sequence[object] = [NAME]
    with warning_the_caller() as notes:
        try:
            if images is not None:
                if any(whole) or labels is None or isinstance(labels, str | os.PathLike):
                    raise LabelError("`images` go with a list of `labels`, and with no recordings")
                fit = _fit_images(images, labels, Recipe.of(chosen), progress, notes.append)
            elif labels is None or isinstance(labels, str | os.PathLike):
                footage = gather_footage(*whole, labels)
                names = [each.path for each in footage]
                fit = training.train(footage, topic, chosen, progress, notes.append)
            else:
                raise LabelError(
                    "`labels` must be the path of a file, unless it goes with `images`"
                )
        except SeparationError as error:
            notes += _doubts(error.fit, names)
            raise
        notes += _doubts(fit, names)
    return fit.model


def _fit_images(
    images: Iterable[Array], labels: Iterable[Any], recipe: Recipe, progress: Progress, warn: Warn
) -> Fit:
    dataset = image_dataset(images, labels, recipe.framing, warn)
    check_classes(dataset.targets, not dataset.is_target.all(), recipe)
    return training.fit_checked(dataset, recipe, progress, warn)


def _doubts(fit: Fit, names: Sequence[object]) -> list[str]:
    doubts = [str(verdict) for verdict in verdicts(fit.model) if verdict.grade == "weak"]
    if disputes := find_disputes(fit):
        doubts.append("\n".join(dispute_lines(disputes, names)))
    return doubts
