"""The one training function, behind both `k2dnmf train` and the trainer node."""

import math
from collections.abc import Sequence
from pathlib import Path

from k2dnmf_ros.detection.model import Model
from k2dnmf_ros.detection.provenance import HeldOut
from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.outputs import MODEL, check_outputs
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset, read_dataset
from k2dnmf_ros.training.description import held_out_text
from k2dnmf_ros.training.figures import PARTS, balanced_accuracy
from k2dnmf_ros.training.fit import fit_model, framing_for, uses_background

_FEWEST_SAMPLES = 12
_LOWEST_AUC = 0.7
_LOWEST_BALANCED_ACCURACY = 0.6


def train(
    footage: Sequence[Footage],
    topic: str,
    output: Path,
    settings: TrainingSettings,
    progress: Progress,
    notes: list[str],
) -> Model:
    """Train, check and write a model. Warnings go to `notes`, even if training then fails."""
    _check_labels(footage, settings)
    check_outputs([(output, MODEL)], [each.path for each in footage])
    dataset = read_dataset(footage, topic, settings.rate, framing_for(settings), progress, notes)
    _check_counts(dataset, settings)
    model = fit_model(dataset, settings, progress)

    held_out = model.provenance.held_out
    if not separates(held_out, settings):
        if uses_background(settings) and not settings.force:
            raise TrainingError(
                f"the classes do not separate ({held_out_text(held_out)}): check the labels, "
                "label only stretches where the target is plain to see, and add footage; "
                "--force (force:=true) keeps the model anyway"
            )
        notes.append("the classes do not separate: do not steer by this model")
    elif (
        held_out.auc and held_out.mean_colour_auc and held_out.mean_colour_auc > held_out.auc - 0.01
    ):
        notes.append(
            "mean colour alone separates the classes as well, so the model may have learnt the "
            "lighting: add background from the same place and light as the target"
        )
    model.save(output)
    return Model.load(output)


def separates(held_out: HeldOut, settings: TrainingSettings) -> bool:
    """Whether the held-out figures are clearly better than chance, as far as they can tell."""
    if held_out.auc is None or held_out.false_alarm_rate is None:
        return True
    targets, others = held_out.target_samples, held_out.background_samples
    chance_spread = math.sqrt((targets + others + 1) / (12 * targets * others))
    accuracy = balanced_accuracy(held_out.hit_rate, held_out.false_alarm_rate)
    return held_out.auc >= max(_LOWEST_AUC, 0.5 + 3 * chance_spread) and (
        accuracy >= _LOWEST_BALANCED_ACCURACY or settings.false_alarm_rate > 0
    )


def _check_labels(footage: Sequence[Footage], settings: TrainingSettings) -> None:
    labels = {stretch.label for each in footage for stretch in each.stretches}
    if TARGET not in labels:
        raise TrainingError(
            "there is no target footage: add --target RECORDING (target:=), or target rows in "
            "a --labels file"
        )
    if BACKGROUND not in labels and (uses_background(settings) or settings.false_alarm_rate):
        raise TrainingError(
            "there is no background footage: add --background RECORDING (background:=) or "
            "background rows that show the same water without the target"
            + ("" if settings.false_alarm_rate else "; --target-only does without, less well")
        )


def _check_counts(dataset: Dataset, settings: TrainingSettings) -> None:
    counts = {TARGET: int(dataset.is_target.sum())}
    if uses_background(settings):
        counts[BACKGROUND] = int((~dataset.is_target).sum())
    fewest = min(counts.values())
    if fewest < (PARTS if settings.force else _FEWEST_SAMPLES):
        found = " and ".join(f"{count} {label}" for label, count in counts.items())
        raise TrainingError(
            f"{found} samples are too few to tell whether a model works: give at least "
            f"{_FEWEST_SAMPLES} of each, and better a minute of each"
            + ("; --force (force:=true) trains anyway" if fewest >= PARTS else "")
        )
