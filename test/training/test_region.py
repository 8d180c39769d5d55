"""Each step of the region classifier, on feature maps in which the target is planted."""

from dataclasses import replace

import numpy as np
import pytest

from k2dnmf_ros.classifiers.windows import Window, windows_of
from k2dnmf_ros.training.classifiers.examples import Augmentation
from k2dnmf_ros.training.classifiers.region import fit_region_classifier
from k2dnmf_ros.training.classifiers.verifier import MOST_PROTOTYPES
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.metrics import auc

NOTHING = Augmentation(np.zeros(0, int), np.zeros(0, int))
HALVES = np.arange(120) < 60


def water(count=120, seed=0, parts=12):
    return np.random.default_rng(seed).uniform(0, 0.2, (count, 9, 12, parts)).astype(np.float32)


def plant(maps, *parts, seed=0, strength=1.0):
    """Put these parts together at one place in each map."""
    rng = np.random.default_rng(seed)
    for each in maps:
        each[rng.integers(9), rng.integers(12), list(parts)] = strength
    return maps


def fit(maps, is_target=HALVES):
    examples = [Example(None, frozenset(["target"] * int(shows))) for shows in is_target]
    dataset = Dataset(examples, ("target",))
    return fit_region_classifier(dataset, NOTHING, maps, np.random.default_rng(0))


def flagged(classifier, maps):
    return (classifier.scores(maps) >= classifier.thresholds).mean()


def test_windows_hold_maxima_and_cover_the_map():
    maps, naive = water(2), []
    for side, stride in (2, 1), (5, 2), (10, 3), (20, 1):
        ys, xs = (sorted({*range(0, n - side, stride), max(n - side, 0)}) for n in (9, 12))
        naive += [maps[:, y : y + side, x : x + side].max(axis=(1, 2)) for y in ys for x in xs]
    windows, counts = windows_of(maps, [Window(2), Window(5, 2), Window(10, 3), Window(0)], 0)
    np.testing.assert_array_equal(windows, np.stack(naive, axis=1))
    assert counts == [88, 15, 2, 1]


def test_side_by_side_each_head_sees_only_its_own_windows():
    maps = plant(water(), 0)
    classifier, _ = fit(maps)
    windows, counts = windows_of(maps, classifier.sizes, classifier.context)
    for head, own in enumerate(np.split(windows, np.cumsum(counts[:-1]), axis=1)):
        alone = classifier.finder.find(own)[0][:, head]
        np.testing.assert_allclose(classifier.stages(maps)[0][:, head], alone, atol=1e-4)


def test_a_target_is_parts_that_lie_together_and_not_merely_in_one_frame():
    def frames(seed):
        maps = water(seed=seed)
        plant(maps[:60], 0, 1, seed=seed)
        plant(maps[60:], 0, seed=seed + 1), plant(maps[60:], 1, seed=seed + 2)
        return maps

    classifier, _ = fit(frames(0))
    assert auc(classifier.scores(frames(10))[:, 0], HALVES) > 0.7


def test_parts_a_whole_frame_apart_still_add_up():
    maps = water()
    maps[:90, :, 0, 0], maps[:60, :, -1, 1], maps[90:, :, -1, 1] = 1, 1, 1
    classifier, _ = fit(maps)
    logits, verified = classifier.stages(maps)
    assert classifier.sizes[-1] == Window(0)
    assert auc(logits[:, -1], HALVES) == auc(verified[:, -1], HALVES) == 1


def test_the_verifier_tells_apart_what_no_linear_score_can():
    # Either part alone is the target, and both or neither is not.
    maps = water() / 4
    maps[:60:2, ..., 0] += 1
    maps[1:60:2, ..., 1] += 1
    maps[60::2, ..., :2] += 1
    _, held_out = fit(maps)
    assert auc(held_out[:, 0], HALVES) > 0.95


def test_missing_scenery_is_weak_evidence():
    maps = water()
    maps[:60, ..., 0] += 1
    maps[60:, ..., 1] += 1
    present, absent = fit(maps)[0].finder.weights[-1, :2]
    assert present > -4 * absent > 0


def test_what_fills_a_frame_counts_for_less_than_what_stands_out():
    maps = water()
    plant(maps[:60], 0)
    classifier, everywhere = fit(maps)[0], water(20, 1)
    everywhere[..., 0] = 1
    pooled = windows_of(everywhere, [Window(0)], classifier.context)[0]
    assert pooled[..., 0].max() < 0.8


def test_a_target_far_stronger_than_any_in_training_is_still_one():
    maps = water()
    plant(maps[:60], 0, 1)
    assert flagged(fit(maps)[0], plant(water(20, 1), 0, 1, strength=10)) == 1


def test_an_unfamiliar_region_is_marked_down():
    maps = water()
    plant(maps[:60], 0)
    classifier, strange = fit(maps)[0], plant(water(20, 1), 3, 4, 5, 6, 7, 8)
    lenient = replace(classifier, verifier=replace(classifier.verifier, markdown=0))
    assert (lenient.scores(strange) - classifier.scores(strange)).min() > 0.1
    assert np.abs(lenient.scores(maps[:60]) - classifier.scores(maps[:60])).max() < 0.05


def test_the_finders_logit_counts_against_a_frame_but_little_for_it():
    maps = water()
    plant(maps[:60], 0)
    classifier = fit(maps)[0]
    gain = classifier.scores(maps) - replace(classifier, logit_weight=0).scores(maps)
    assert gain[60:].max() < -0.05
    assert gain[:60] == pytest.approx(0.025, abs=0.001)


def test_held_out_scores_come_from_neither_stage_having_seen_the_fold():
    # Stretches of near copies, with labels that mean nothing and enough parts to memorise them.
    maps = water(30, parts=64).repeat(4, axis=0)
    classifier, held_out = fit(maps)
    assert auc(classifier.scores(maps)[:, 0], HALVES) > 0.99
    assert auc(held_out[:, 0], HALVES) < 0.7


def test_the_classifier_stays_bounded_and_keeps_a_rare_class():
    maps, is_target = water(900, parts=4), np.arange(900) < 15
    plant(maps[:15], 0)
    classifier, held_out = fit(maps, is_target)
    assert classifier.verifier.coefficients.shape == (3, MOST_PROTOTYPES)
    assert (held_out[is_target] >= 0.5).all()
    assert (held_out[~is_target] >= 0.5).mean() < 0.01


def test_the_prototypes_are_cluster_centres_of_unit_length():
    maps = water(400)
    plant(maps[:200], 0)
    classifier, _ = fit(maps, np.arange(400) < 200)
    windows, _ = windows_of(maps, [Window(0)], classifier.context)
    regions, prototypes = (
        classifier.scaler(windows)[:, -1],
        classifier.verifier.prototypes.vectors[-1],
    )
    np.testing.assert_allclose(np.linalg.norm(prototypes, axis=1), 1, atol=1e-4)
    assert np.median((prototypes @ regions.T).max(axis=1)) < 0.999
