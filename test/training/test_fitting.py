from dataclasses import replace

import cv2
import numpy as np
import pytest

from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.contrast import fit_contrast
from k2dnmf_ros.training.dataset import read_dataset
from k2dnmf_ros.training.examples import MAX_PROTOTYPES, Examples
from k2dnmf_ros.training.figures import auc, time_parts
from k2dnmf_ros.training.fit import fit_model, framing_for
from support.frames import background_frame, dataset, scenes, target_frame
from support.recordings import numbered, write_bag

SMALL = TrainingSettings(landmarks=96, column_rank=64, iterations=20)


def fit(settings, **options):
    return fit_model(dataset(framing_for(settings), **options), settings)


def test_the_same_seed_gives_the_same_file(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        fit(replace(SMALL, seed=seed), count=6).save(tmp_path / name)
    a, c = (np.load(tmp_path / name) for name in "ac")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert not np.array_equal(a["extractor.bases.E"], c["extractor.bases.E"])


def test_the_bases_are_nonnegative_and_the_pools_local(model):
    bases = model.extractor.bases
    assert min(bases.E.min(), bases.R.min()) >= 0
    assert (bases.R > 0).mean() < 0.06


def test_the_paper_preset_puts_its_furthest_training_frame_at_the_limit():
    model = fit(replace(SMALL, preset="paper", row_rank=20), count=12)
    assert min(map(model.matching_degree, scenes(True)[:12])) == pytest.approx(0.8, abs=1e-4)
    assert model.extractor.bases.landmarks.centring is not None


def test_target_only_passes_nearly_all_held_out_targets_and_no_noise():
    model = fit(replace(SMALL, target_only=True))
    assert model.provenance.held_out.hit_rate > 0.95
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
    assert model.provenance.held_out.false_alarm_rate == 0.25
    assert model.rule.degree(model.rule.threshold) == pytest.approx(0.8)


def test_a_false_alarm_rate_too_low_to_measure_is_refused():
    with pytest.raises(TrainingError, match="at least 1000"):
        fit(replace(SMALL, false_alarm_rate=0.001), count=6)


def test_held_out_figures_are_not_flattered_by_neighbouring_frames():
    # Thirty stretches a class, of near copies with nothing else in common.
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 20)).repeat(10, axis=0) + rng.normal(0, 0.01, (600, 20))
    is_target = np.arange(600) < 300

    def held_out_auc(parts):
        examples = Examples(X[None].astype(np.float32), is_target, parts)
        return auc(fit_contrast(examples, rng).held_out_scores, is_target)

    assert held_out_auc(np.arange(600) % 3) > 0.99
    assert held_out_auc(time_parts(np.zeros(600), is_target)) < 0.7


def test_the_rule_stays_bounded_and_keeps_a_rare_class():
    rng, is_target = np.random.default_rng(0), np.arange(3000) < 30
    X = (rng.normal(size=(2, 3000, 8)) + 2 * is_target[:, None]).astype(np.float32)
    fitted = fit_contrast(Examples(X, is_target, np.arange(3000) % 3), rng)
    assert (len(fitted.rule.prototypes), fitted.rule.targets) == (MAX_PROTOTYPES, 60)
    assert fitted.held_out_hits[is_target].mean() > 0.7


def test_long_footage_is_thinned_evenly(tmp_path):
    footage, notes = gather_footage([write_bag(tmp_path / "run", numbered(200), fps=4)]), []
    framing = replace(framing_for(SMALL), size=(32, 24))
    kept = [
        f[0, 0, 0] for f in read_dataset(footage, "", 4, framing, no_progress, notes, 20).frames
    ]
    assert (len(kept), kept[0]) == (20, 0)
    assert kept[-1] >= 180
    assert np.diff(kept).max() <= 16
    assert "20 of the 200" in notes[0]


def test_auc_counts_ties_as_half():
    assert auc(np.array([1.0, 2, 2, 3]), np.array([False, False, True, True])) == 0.875
