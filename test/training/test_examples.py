"""Which frames are learnt from, how much each counts, and what is made up beside them."""

import cv2
import numpy as np
import pytest

from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.classifiers.examples import Augmentation
from k2dnmf_ros.training.classifiers.verifier import MOST_PROTOTYPES
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.fit import fit_model
from k2dnmf_ros.training.folds import time_folds
from k2dnmf_ros.training.metrics import auc, box_metrics
from k2dnmf_ros.training.recipe import Recipe
from k2dnmf_ros.training.thinning import Thinning
from support.frames import scenes

TARGET, NONE = frozenset(["target"]), frozenset()


def spot():
    """A red spot left of the middle, on grey."""
    frame = np.full((96, 128, 3), 120, np.uint8)
    return cv2.circle(frame, (48, 48), 8, (60, 60, 200), cv2.FILLED)


@pytest.fixture(scope="module")
def made_up():
    stripes = np.tile(np.where(np.arange(128) % 16 < 8, 90, 160).astype("u1")[:, None], (96, 1, 3))
    dataset = Dataset([Example(spot(), TARGET)] * 60 + [Example(stripes, NONE)] * 60, ("target",))
    rng = np.random.default_rng(0)
    augmentation = Augmentation.of(dataset, rng)
    frames = np.array(list(augmentation.frames(dataset, rng)))
    return dataset, augmentation, frames


@pytest.fixture(scope="module")
def spots(made_up):
    _, augmentation, frames = made_up
    return frames[: len(augmentation.variants)][augmentation.variants < 60].astype(int)


def test_variants_are_mirrored(spots):
    assert sum(np.array_equal(each, spot()[:, ::-1]) for each in spots) > 20


def test_variants_are_nearer_and_further(spots):
    areas = (spots[..., 2] - spots[..., 0] > 70).sum(axis=(1, 2))
    assert (areas > 400).sum() > 10
    assert ((areas > 40) & (areas < 120)).sum() > 10


def test_variants_are_in_other_colours(spots):
    assert (np.abs(spots[..., 0] - spots[..., 1]).max(axis=(1, 2)) > 15).sum() > 30


def test_variants_have_dark_edges_and_captions(spots):
    assert (spots[:, [0, 0, -1, -1], [0, -1, 0, -1]].max(axis=2).min(axis=1) < 31).sum() > 15
    assert (spots.min(axis=3).max(axis=(1, 2)) > 200).sum() > 5


def test_decoys_are_background_both_drawn_and_scrambled(made_up):
    dataset, augmentation, frames = made_up
    decoys = frames[len(augmentation.variants) :, ..., 1].astype(np.float32)
    spectra = np.abs(np.fft.rfft2(decoys - decoys.mean(axis=(1, 2), keepdims=True))) ** 2
    spectra[:, :3, :3] = spectra[:, -2:, :3] = 0
    is_striped = spectra.max(axis=(1, 2)) > 0.1 * spectra.sum(axis=(1, 2)) + 1e7
    assert 0.2 < is_striped.mean() < 0.6
    count = len(decoys)
    assert not augmentation.labels(dataset)[-count:].any()
    assert augmentation.weights(dataset)[-count:].sum() == pytest.approx(0.25)


def test_what_is_made_from_a_frame_is_held_out_with_it(made_up):
    dataset, augmentation, _ = made_up
    origins = np.r_[: len(dataset), augmentation.variants, augmentation.decoys]
    np.testing.assert_array_equal(augmentation.folds(dataset), dataset.folds[origins])


def test_ten_seconds_of_a_new_pool_count_beside_an_hour_of_the_old():
    thinning, frame = Thinning(1400), np.zeros(1)
    for recording, samples in enumerate([14400, 80]):
        for index in range(samples):
            thinning.offer(
                Example(frame, TARGET if index % 80 < 40 else NONE, recording, index / 4)
            )
    dataset = Dataset(thinning.examples(), ("target",))
    visit = dataset.recordings == 1
    assert (len(dataset), visit.sum()) == (1400, 80)
    assert np.diff([each.time for each in dataset.examples])[:1300].max() < 10
    assert dataset.weights[visit].sum() > 0.25
    assert dataset.weights[dataset.is_target].sum() == pytest.approx(0.5)
    assert visit[Augmentation.of(dataset, np.random.default_rng(0)).variants].mean() > 0.25


def test_folds_are_stretches_of_time_in_each_class():
    is_target = np.r_[:12] >= 6
    assert time_folds(np.zeros(12, int), is_target).tolist() == [0, 0, 1, 1, 2, 2] * 2


def test_copies_of_an_image_share_a_fold():
    names = np.random.default_rng(0).permutation(np.repeat(range(20), 3))
    examples = [Example(None, TARGET if n % 2 else NONE, original=f"{n}.jpg") for n in names]
    folds = Dataset(examples, ("target",)).folds
    assert all(len(set(folds[names == name])) == 1 for name in range(20))
    assert set(folds) == {0, 1, 2}


def test_auc_counts_ties_as_half():
    assert auc(np.array([1.0, 2, 2, 3]), np.array([False, False, True, True])) == 0.875


def test_a_guess_is_held_against_the_true_box_that_suits_it():
    truth = [(0, 0, 0.2, 0.2), (0.5, 0.5, 0.9, 0.9)]
    boxes = [(0.5, 0.5, 0.9, 0.8), (0.6, 0.6, 0.7, 0.7), (0.3, 0.3, 0.4, 0.4)]
    metrics = box_metrics([(((b[0] + 0.05, b[1] + 0.05), b), truth) for b in boxes])
    assert (metrics.samples, metrics.centre_in_box, metrics.overlapping) == (3, 2 / 3, 1 / 3)


def test_a_frame_counts_as_two_of_its_variants(made_up):
    dataset, augmentation, _ = made_up
    own, copies = np.split(augmentation.weights(dataset)[:, 0], [len(dataset)])
    np.testing.assert_allclose(own[augmentation.variants], 2 * copies[: len(augmentation.variants)])


def test_a_model_learns_from_variants_and_decoys():
    recipe = Recipe.of(TrainingSettings(landmarks=32, column_rank=24, iterations=5))
    examples = [
        Example(recipe.framing.fit(frame), TARGET if shows else NONE)
        for shows in (True, False)
        for frame in scenes(shows)[:6]
    ]
    verifier = fit_model(Dataset(examples, ("target",)), recipe).model.classifier.verifier
    assert (verifier.own[0], verifier.coefficients.shape[1]) == (
        MOST_PROTOTYPES / 2,
        MOST_PROTOTYPES,
    )
