from dataclasses import replace

import cv2
import numpy as np
import pytest

from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.bases.tiles import fit_tile_extractor
from k2dnmf_ros.training.fit import fit_model
from k2dnmf_ros.training.recipe import Recipe
from support.frames import background_frame, dataset, scenes, target_frame
from support.recordings import numbered

SMALL = TrainingSettings(landmarks=96, column_rank=64, iterations=20)


def fit(settings, **options):
    recipe = Recipe.of(settings)
    return fit_model(dataset(recipe.framing, **options), recipe).model


def test_the_same_seed_gives_the_same_file(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        fit(replace(SMALL, seed=seed), count=6).save(tmp_path / name)
    a, c = (np.load(tmp_path / name) for name in "ac")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert not np.array_equal(*(each["extractor.scales.0.bases.landmarks.Z"] for each in (a, c)))


def test_the_column_rule_moves_the_parts_and_each_becomes_one_landmark():
    recipe = Recipe.of(SMALL)
    frames = [recipe.framing.fit(frame) for frame in scenes(True)[:4]]
    early, late = (
        fit_tile_extractor(frames, recipe.framing, ranks, np.random.default_rng(0), no_progress)
        for ranks in (replace(recipe.ranks, iterations=1), recipe.ranks)
    )
    assert [len(bases.landmarks.Z) for bases in late.all_bases] == [39, 26]
    for before, after in zip(early.all_bases, late.all_bases, strict=True):
        assert np.abs(before.landmarks.Z - after.landmarks.Z).max() > 0.05


def test_the_pools_are_nonnegative_and_local(model):
    for bases in model.extractor.all_bases:
        assert bases.R.min() >= 0
        assert (bases.R > 0).mean() < 0.05


def test_a_presets_own_sizes_give_the_same_recipe():
    for preset, iterations in (("default", 60), ("paper", 300)):
        typed = TrainingSettings(preset=preset, iterations=iterations)
        assert Recipe.of(typed) == Recipe.of(TrainingSettings(preset=preset))


def test_the_paper_preset_puts_its_furthest_training_frame_at_the_limit():
    model = fit(replace(SMALL, preset="paper", row_rank=20), count=12)
    assert min(map(model.matching_degree, scenes(True)[:12])) == pytest.approx(0.8, abs=1e-4)
    assert model.extractor.bases.landmarks.centring is not None


def test_target_only_passes_nearly_all_held_out_targets_and_no_noise():
    model = fit(replace(SMALL, target_only=True))
    assert model.provenance.held_out[0].hit_rate > 0.95
    assert (
        model.matching_degree(target_frame())
        > 0.8
        > model.matching_degree(numbered(1, (96, 128))[0])
    )
    assert model.position(target_frame()) is None


def test_a_grey_camera_can_train_and_run():
    def grey(frame):
        return cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)

    model = fit(SMALL, convert=grey)
    assert model.matching_degree(grey(target_frame())) > 0.8
    assert model.matching_degree(grey(background_frame())) < 0.8
    assert model.matching_degree(target_frame()) > 0.8


def test_what_is_cropped_out_cannot_change_the_degree():
    model, frame = fit(replace(SMALL, crop=(0, 0.2, 1, 1)), count=8), target_frame().copy()
    degree = model.matching_degree(frame)
    frame[:48] = 255
    assert model.matching_degree(frame) == degree
    frame[48:70] = 255
    assert model.matching_degree(frame) != degree


@pytest.mark.parametrize("target_only", [False, True])
def test_a_stated_false_alarm_rate_is_met(target_only):
    model = fit(replace(SMALL, false_alarm_rate=0.25, target_only=target_only), count=24)
    assert model.provenance.held_out[0].false_alarm_rate == 0.25
    assert model.classifier.degrees(model.classifier.thresholds) == pytest.approx(0.8)


def test_a_false_alarm_rate_too_low_to_measure_is_refused():
    with pytest.raises(TrainingError, match="at least 1000"):
        fit(replace(SMALL, false_alarm_rate=0.001), count=6)
