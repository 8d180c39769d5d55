"""Whether footage can yield a model, and whether the model that it yielded is worth keeping.

A name in backquotes is a setting, which each shell spells in its own way.
"""

import math
from collections.abc import Sequence

import numpy as np

from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.model.provenance import HeldOut
from k2dnmf_ros.progress import Warn
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.description import held_out_text
from k2dnmf_ros.training.fit import Fit
from k2dnmf_ros.training.folds import FOLDS
from k2dnmf_ros.training.metrics import balanced_accuracy
from k2dnmf_ros.training.recipe import Recipe

_FEWEST_SAMPLES = 12
_LOWEST_AUC = 0.7
_LOWEST_BALANCED_ACCURACY = 0.6


class SeparationError(TrainingError):
    """A target does not separate. The fit is kept, since its disputes often show why."""

    def __init__(self, message: str, fit: Fit) -> None:
        super().__init__(message)
        self.fit = fit


def check_classes(targets: Sequence[str], has_background: bool, recipe: Recipe) -> None:
    """Refuse labels that lack a class. Each of several targets is background to the others."""
    if not targets:
        raise TrainingError(
            "there is no target footage: add `target` recordings, or target rows in a `labels` file"
        )
    rate = recipe.settings.false_alarm_rate
    if len(targets) == 1 and not has_background and (recipe.uses_background or rate):
        raise TrainingError(
            "there is no background footage: add `background` recordings or background rows that "
            "show the same water without the target"
            + ("" if rate else "; `target_only` does without, less well")
        )


def check_counts(dataset: Dataset, recipe: Recipe) -> None:
    """Refuse a target with too few samples to be learnt and tested. Copies count once."""
    for name, shows in zip(dataset.targets, dataset.labels.T, strict=True):
        sides = {"target": shows} | ({"background": ~shows} if recipe.uses_background else {})
        counts = {side: len(np.unique(dataset.copies[rows])) for side, rows in sides.items()}
        can_be_forced = min(counts.values()) >= FOLDS and all(
            len(np.unique(dataset.folds[rows])) > 1 for rows in sides.values()
        )
        if not (
            can_be_forced and (recipe.settings.force or min(counts.values()) >= _FEWEST_SAMPLES)
        ):
            found = " and ".join(f"{count} {side}" for side, count in counts.items())
            raise TrainingError(
                f"{_about(name)}{found} samples are too few to tell whether a model works: give "
                f"at least {_FEWEST_SAMPLES} of each, and better a minute of each"
                + ("; `force` trains anyway" if can_be_forced else "")
            )


def check_held_out(fit: Fit, recipe: Recipe, warn: Warn) -> None:
    """Refuse, by name, the targets that do not separate from their background."""
    failures = []
    for name, held_out in zip(fit.model.targets, fit.model.provenance.held_out, strict=True):
        colour, ours = held_out.mean_colour_auc, held_out.auc
        if not separates(held_out):
            failures.append(
                f"{_about(name)}the classes do not separate ({held_out_text(held_out)})"
            )
        elif ours and colour and colour > ours - 0.01:
            warn(
                f"{_about(name)}mean colour alone separates the classes as well, so the model may "
                "have learnt the lighting: add background from the target's own place and light"
            )
    settings = recipe.settings
    if failures and (recipe.uses_background or settings.false_alarm_rate) and not settings.force:
        raise SeparationError(
            f"{'; '.join(failures)}: check the labels, label only stretches where the target is "
            "plain to see, and add footage"
            + ("; or allow a higher `false_alarm_rate`" if settings.false_alarm_rate else "")
            + "; `force` keeps the model anyway",
            fit,
        )
    for failure in failures:
        warn(f"{failure}: do not steer by this model")


def separates(held_out: HeldOut) -> bool:
    """Whether the held-out metrics are clearly better than chance, as far as they can tell."""
    if held_out.auc is None or held_out.false_alarm_rate is None:
        return True
    targets, others = held_out.target_samples, held_out.background_samples
    chance_spread = math.sqrt((targets + others + 1) / (12 * targets * others))
    accuracy = balanced_accuracy(held_out.hit_rate, held_out.false_alarm_rate)
    return (
        held_out.auc >= max(_LOWEST_AUC, 0.5 + 3 * chance_spread)
        and accuracy >= _LOWEST_BALANCED_ACCURACY
    )


def _about(target: str) -> str:
    return "" if target == "target" else f"for {target!r}, "
