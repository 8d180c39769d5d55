"""Each step from a frame to its feature map, as a trained model takes it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from k2dnmf_ros.camera.shrink import halved
from k2dnmf_ros.features.bars import fill_bars
from k2dnmf_ros.features.tiling import Tiling
from k2dnmf_ros.training.bases.pools import learn_pools
from k2dnmf_ros.training.bases.whitening import fit_whitening
from support.frames import scenes, target_frame


@pytest.fixture
def frame(model):
    return model.extractor.framing.fit(target_frame())


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def contrast_at(scale, frame):
    return scale.normalisation(halved(frame, scale.halvings))


@pytest.mark.parametrize("diagonal", [1, 2])
@pytest.mark.parametrize("channels", [(), (3,)])
def test_tiles_are_cut_along_the_diagonals_of_whole_blocks(diagonal, channels):
    frame = np.random.default_rng(0).random((17, 14, *channels), "f4")
    blocks, across = Tiling((5, 4), 3, diagonal).cut(frame), 4 // diagonal
    assert blocks.shape[:2] == (diagonal, 5 // diagonal * across)
    for member, block in np.ndindex(blocks.shape[:2]):
        y, x = 3 * (diagonal * np.array(divmod(block, across)) + member)
        np.testing.assert_array_equal(blocks[member, block], frame[y : y + 4, x : x + 5].ravel())


def test_bars_are_filled_and_nothing_else_is_touched(model, frame):
    barred = frame.copy()
    barred[:12], barred[:, -5:] = 16, 16
    filled = model.extractor.framing.fit(barred)
    np.testing.assert_array_equal(filled[13:, :-6], frame[13:, :-6])
    assert filled.max(axis=2).min() > 48
    for scene in (frame, frame // 12, np.zeros_like(frame)):
        assert fill_bars(scene, 48) is scene


def test_haze_leaves_the_contrast_at_the_same_strength(model, frame):
    hazed = cv2.addWeighted(frame, 0.4, np.full_like(frame, (170, 160, 110)), 0.6, 0)
    for scale in model.extractor.scales:
        clear, faint = contrast_at(scale, frame), contrast_at(scale, hazed)
        assert np.abs(faint).mean() == pytest.approx(np.abs(clear).mean(), rel=0.2)
        assert correlation(clear[..., 0], faint[..., 0]) > 0.95


def test_an_edge_in_shadow_counts_as_much_as_one_in_light(model):
    stripes = (
        np.where(np.arange(160) % 8 < 4, 1.0, 0.8) * np.repeat([[290], [145]], 60, axis=0) - 40
    )
    contrast = np.abs(contrast_at(model.extractor.scales[0], np.dstack([stripes] * 3).astype("u1")))
    assert contrast[44:].mean() == pytest.approx(contrast[:16].mean(), rel=0.1)


def test_dark_corners_do_not_weaken_the_rest_of_the_scene(model, frame):
    ported, fine = frame.copy(), model.extractor.scales[0]
    ported[:40, :4] = ported[-40:, :4] = ported[:40, -4:] = ported[-40:, -4:] = 0

    def kept(scale):
        clear, dimmed = (np.abs(contrast_at(scale, each)[:, 20:60]) for each in (frame, ported))
        return dimmed.mean() / clear.mean()

    no_margin = replace(fine, normalisation=replace(fine.normalisation, port_margin=0))
    assert kept(fine) > 0.8 > kept(no_margin)
    ported[0, :4] = 255
    assert kept(fine) == kept(no_margin)


def test_a_grey_scenes_colour_noise_stays_small(model, frame):
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)[..., None].astype(float)
    noisy = 4 * grey - 3 * grey.mean() + np.random.default_rng(0).normal(0, 0.7, frame.shape)
    strengths = np.abs(contrast_at(model.extractor.scales[0], noisy.clip(0, 255).astype("u1")))
    assert strengths[..., 1:].mean() < 0.35 * strengths[..., 0].mean()


def test_the_middle_of_a_large_prop_shows_only_at_the_coarse_scale(model):
    water = np.full((120, 160, 3), (160, 130, 50), np.uint8)
    cv2.rectangle(water, (44, 24), (116, 96), (60, 130, 220), cv2.FILLED)
    fine, coarse = (contrast_at(scale, water) for scale in model.extractor.scales)
    assert np.abs(fine[30, 40]).max() < 0.01
    assert np.abs(coarse[15, 20]).max() > 1


def test_strong_tiles_have_unit_length_and_weak_ones_stay_short(model, frame):
    scale = model.extractor.scales[0]
    strong, weak = (scale.columns(gain * contrast_at(scale, frame)) for gain in (1000, 0.01))
    assert np.median(np.linalg.norm(strong, axis=-1)) == pytest.approx(1, abs=0.01)
    assert np.median(np.linalg.norm(weak, axis=-1)) < 0.1


def test_the_whitening_avoids_what_compression_makes_up(model, monkeypatch):
    scale, fit = model.extractor.scales[0], model.extractor.framing.fit

    def cut(frame):
        return scale.tiling.cut(contrast_at(scale, frame))

    def artefacts_let_through():
        frames = [fit(each) for each in scenes(True)[:20]]
        matrix = fit_whitening(frames, cut, 32, 0.4, np.random.default_rng(0))[0].matrix
        large = cv2.resize(scenes(True)[30], (640, 480))
        jpeg = cv2.imdecode(cv2.imencode(".jpg", large, [cv2.IMWRITE_JPEG_QUALITY, 25])[1], 1)
        clean, harsh = cut(fit(large)) @ matrix, cut(fit(jpeg)) @ matrix
        return np.square(harsh - clean).sum() / np.square(clean).sum()

    ours = artefacts_let_through()
    monkeypatch.setattr("k2dnmf_ros.training.bases.whitening._compressed", lambda frame, _: frame)
    assert ours < 0.8 * artefacts_let_through()


def test_the_parts_are_learnt_from_structure_rather_than_open_water():
    rng = np.random.default_rng(0)
    tiles = rng.normal(size=(1000, 16)).astype("f4") * np.repeat([[1], [20]], [900, 100], axis=0)
    frames = [np.zeros((8, 8), np.uint8)] * 4
    _, columns = fit_whitening(frames, lambda _: tiles.astype("f4"), 8, 5, rng)
    assert (np.linalg.norm(columns, axis=1) > 0.8).mean() > 0.9


def test_the_pools_are_learnt_and_alike_everywhere(model):
    bases = model.extractor.scales[0].bases
    for R in (bases.down, bases.across):
        start = learn_pools(np.ones((len(R), 1), np.float32), R.shape[1], steps=0)
        assert np.abs(R - start).max() > 0.01
        # The scenery has a horizon, which pools that followed it would not mirror.
        np.testing.assert_allclose(R, R[::-1, ::-1], atol=1e-4)


def test_the_map_is_compressed_so_that_weak_parts_count(model, frame):
    responses = model.extractor.transform(frame).map
    assert np.median(responses) > 0.05 * responses.max()
