"""Frames to a model: factorise, describe, fit the rule, and measure it on held-out time."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace

import cv2
import numpy as np

from k2dnmf_ros import __version__
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.blankness import is_grey
from k2dnmf_ros.detection.extractor import Extractor
from k2dnmf_ros.detection.framing import Framing
from k2dnmf_ros.detection.model import Model
from k2dnmf_ros.detection.provenance import HeldOut, Provenance, fingerprint
from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.progress import Progress, no_progress
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.baseline import baseline_scores, mean_colour
from k2dnmf_ros.training.contrast import fit_contrast
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.decoys import decoy
from k2dnmf_ros.training.examples import Examples, Fit
from k2dnmf_ros.training.extractor import fit_extractor, orthogonality_errors
from k2dnmf_ros.training.figures import auc, share, time_parts
from k2dnmf_ros.training.one_class import fit_ball, fit_familiarity
from k2dnmf_ros.training.presets import preset_for

_DECOYS = 128


def framing_for(settings: TrainingSettings) -> Framing:
    """Return the framing in which frames must be read for these settings."""
    preset = preset_for(settings)
    return Framing(preset.size, settings.crop, grey=not preset.on_tiles)


def uses_background(settings: TrainingSettings) -> bool:
    """Whether the model learns from background frames, rather than only being tested on them."""
    return preset_for(settings).on_tiles and not settings.target_only


def fit_model(
    dataset: Dataset,
    settings: TrainingSettings,
    progress: Progress = no_progress,
) -> Model:
    """Fit a model to at least three frames of each class that it learns from."""
    rng = np.random.default_rng(settings.seed)
    preset, is_target = preset_for(settings), dataset.is_target
    grey = not preset.on_tiles or all(is_grey(frame) for frame in dataset.frames)
    framing = replace(framing_for(settings), grey=grey)
    frames = [framing.recolour(frame) for frame in dataset.frames]
    learnt = np.flatnonzero(is_target | uses_background(settings))
    extractor = fit_extractor([frames[index] for index in learnt], framing, preset, rng, progress)

    mirrors = [cv2.flip(frame, 1) for frame in frames] if preset.on_tiles else []
    descriptors = _describe(extractor, frames + mirrors, progress)
    descriptors = descriptors.reshape(-1, len(frames), descriptors.shape[1])
    examples = Examples(descriptors, is_target, time_parts(dataset.recordings, is_target))
    progress("Calibrating on held-out time", 0)
    if uses_background(settings):
        decoys = [decoy(frames[index], rng) for index in rng.integers(len(frames), size=_DECOYS)]
        fit = fit_contrast(examples, rng, _describe(extractor, decoys, no_progress))
    else:
        fit = fit_familiarity(examples, rng) if preset.on_tiles else fit_ball(examples)
    if settings.false_alarm_rate:
        fit = _meet_false_alarm_rate(fit, is_target, settings.false_alarm_rate)

    colours = np.array([mean_colour(frame) for frame in frames])
    baseline = baseline_scores(colours, is_target, examples.parts)
    held_out = HeldOut(
        target_samples=int(is_target.sum()),
        background_samples=int((~is_target).sum()),
        hit_rate=float(fit.held_out_hits[is_target].mean()),
        false_alarm_rate=share(fit.held_out_hits[~is_target]),
        auc=auc(fit.held_out_scores, is_target),
        mean_colour_auc=auc(*baseline) if baseline else None,
    )
    provenance = Provenance(
        __version__,
        asdict(settings),
        dataset.sources,
        held_out,
        orthogonality_errors(extractor.bases),
        np.array([fingerprint(frames[index]) for index in learnt], np.int64),
    )
    progress("Calibrating on held-out time", 1)
    return Model(extractor, fit.rule, provenance)


def _describe(extractor: Extractor, frames: Sequence[Array], progress: Progress) -> Array:
    length = len(extractor.describe(extractor.columns(frames[0])))
    descriptors = np.empty((len(frames), length), np.float32)
    for index, frame in enumerate(frames):
        descriptors[index] = extractor.describe(extractor.columns(frame))
        progress("Describing the frames", (index + 1) / len(frames))
    return descriptors


def _meet_false_alarm_rate(fit: Fit, is_target: Array, rate: float) -> Fit:
    background = np.sort(fit.held_out_scores[~is_target])[::-1]
    allowed = math.floor(rate * len(background) + 1e-9)
    if not allowed:
        raise TrainingError(
            f"a false-alarm rate of {rate:g} cannot be measured on {len(background)} background "
            f"samples: give at least {math.ceil(1 / rate)}, or ask for a higher rate"
        )
    threshold = float(np.nextafter(background[allowed], np.inf))
    if fit.rule.contrast is None:
        threshold = min(threshold, -1e-6)
    rule = replace(fit.rule, threshold=threshold)
    return Fit(rule, fit.held_out_scores, fit.held_out_scores >= threshold)
