"""`valid` is true only while a fresh picture of the scene is scored, live and in `evaluate`."""

import csv
from dataclasses import replace

import cv2
import numpy as np
import pytest

from k2dnmf_ros import Model
from k2dnmf_ros.demo.bag_writer import START
from k2dnmf_ros.detection.health import Level
from k2dnmf_ros.settings import DetectorSettings
from support.bench import LINK, Bench
from support.frames import background_frame, captioned, compressed, noisy, raw, target_frame
from support.recordings import write_bag

TARGET, BACKGROUND = raw(target_frame()), raw(background_frame())
UP, BLIND = (True, True), (False, False)


def watchful(model):
    return Bench(model, freeze_timeout=DetectorSettings().freeze_timeout)


def still(index):
    return raw(noisy(target_frame(), index))


def lights_out(index, level=16, sigma=4):
    return captioned(noisy(np.full((240, 320, 3), level, np.uint8), index, sigma), index)


@pytest.mark.parametrize(
    "dead",
    [
        lambda i: TARGET,
        lambda i: compressed(target_frame()),
        lambda i: raw(captioned(target_frame(), i)),
        lambda i: compressed(captioned(target_frame(), i)),
    ],
    ids=["resent", "encoded again", "with a clock", "encoded with a clock"],
)
def test_a_frozen_camera_is_blind_within_three_seconds(model, dead):
    bench = watchful(model).feed(still, 1.05).feed(dead, 4)
    assert (bench.states[24], set(bench.states[24 + 68 :])) == (UP, {BLIND})
    assert "frozen" in bench.report().message
    assert bench.samples[-1].degree == 0
    assert bench.feed(still, 0.75).states[-1] == UP


def test_a_ring_of_stale_buffers_is_frozen(model):
    assert watchful(model).feed(lambda i: still(i % 4), 3).states[-1] == BLIND


def test_neither_a_new_model_nor_a_dropout_thaws_it(model, model_path):
    bench = watchful(model).feed(TARGET, 3)
    bench.detector.reconfigure(Model.load(model_path), bench.detector.settings)
    bench.feed(TARGET, 1).now += 5
    assert set(bench.feed(TARGET, 1).states[72:]) == {BLIND}


@pytest.mark.parametrize("send", [raw, compressed])
@pytest.mark.parametrize("size", [(320, 240), (960, 720)])
def test_a_still_scene_with_faint_noise_stays_valid(model, send, size):
    scene = cv2.resize(target_frame(), size)
    bench = watchful(model).feed(lambda i: send(noisy(scene, i, 0.5)), 4)
    assert set(bench.states[6:]) == {UP}


def test_what_a_video_codec_leaves_of_noise_is_enough(model):
    def one_block_every_two_seconds(index):
        frame = target_frame().copy()
        frame[112:128, 32 * (index // 48) :][:, :16] += 1
        return raw(frame)

    assert set(watchful(model).feed(one_block_every_two_seconds, 7).states[6:]) == {UP}


@pytest.mark.parametrize("send", [raw, compressed])
@pytest.mark.parametrize(
    ("level", "sigma", "word"), [(16, 2, "black"), (30, 10, "black"), (235, 3, "white")]
)
def test_noise_and_a_clock_are_no_scene(model, send, level, sigma, word):
    bench = Bench(model).feed(TARGET, 1).feed(lambda i: send(lights_out(i, level, sigma)), 1)
    assert set(bench.states[24:]) == {BLIND}
    assert f"is {word}" in bench.report().message


@pytest.mark.parametrize(
    "scene",
    [
        target_frame() // 6,
        cv2.circle(lights_out(0), (200, 130), 4, (90, 255, 90), -1),
        noisy(np.full((240, 320, 3), (150, 120, 30), np.uint8), 0, 4),
    ],
    ids=["dim", "a beacon at night", "open water"],
)
def test_a_poor_scene_is_still_a_scene(model, scene):
    assert Bench(model).feed(raw(scene), 0.25).detector.can_see


def test_a_sixteen_bit_camera_that_goes_dark_is_not_brightened(model):
    bench = Bench(model).feed(raw(target_frame(), "bgr16"), 0.25)
    bench.feed(raw(target_frame(), "bgr16", bits=12), 0.25)
    np.testing.assert_array_equal(bench.samples[-1].picture.pixels, target_frame() >> 4)
    assert "16 bits" in bench.report().values["camera"]


def test_one_frame_of_garbage_does_not_darken_a_twelve_bit_camera(model):
    twelve = raw(target_frame(), "bgr16", bits=12)
    garbage = raw(np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8), "bgr16")
    assert Bench(model).feed(garbage, 0.25).feed(twelve, 1).states[-1] == UP


def test_one_frame_a_second_works_in_spite_of_jitter(model):
    bench = Bench(model)
    for gap in np.random.default_rng(0).uniform(0.9, 1.1, 12):
        bench.feed(TARGET, gap, fps=1 / gap)
    assert set(bench.states[1:]) == {UP}


@pytest.mark.parametrize("fps", [0.75, 0.5, 0.2])
def test_a_slower_camera_is_blind_until_the_timeout_suits_it(model, fps):
    bench = Bench(model).feed(TARGET, 6 / fps, fps)
    assert all(sample.blindness and not sample.detected for sample in bench.samples[1:])
    for now in (bench.times[-1], bench.now):
        assert "frame_timeout" in bench.health.report(now, LINK).message
    bench.detector.reconfigure(model, replace(bench.detector.settings, frame_timeout=6))
    assert bench.feed(TARGET, 5 / fps, fps).states[-1] == UP


@pytest.mark.parametrize("offset", [0, -7200, 20])
def test_a_growing_lag_is_shown_and_warned_of_but_an_offset_is_not(model, offset):
    bench = Bench(model, rate=1)
    bench.stamp_offset = offset
    assert bench.feed(TARGET, 3).report().level == Level.OK
    report = bench.feed(TARGET, 12, lag=lambda i: (i - 72) / 48).report()
    assert (report.level, "has grown by 6.0 s" in report.message) == (Level.WARN, True)
    assert float(report.values["lag_s"]) == pytest.approx(6 - offset, abs=0.1)
    assert float(report.values["last_sample_age_s"]) > 6
    assert bench.feed(TARGET, 1).report().level == Level.OK


@pytest.mark.parametrize("speed", [0.5, 1, 3])
def test_a_replay_with_a_pause_is_no_lag(model, speed):
    bench = Bench(model, rate=1)
    for pause in (0, 10):
        bench.now, bench.stamp_offset = bench.now + pause, -86400 - pause
        bench.feed(TARGET, 5, lag=lambda i: (1 - speed) * i / 24)
        assert bench.report().level == Level.OK


@pytest.mark.parametrize(("step", "longest"), [(0.003, 0.6), (0.009, 1.25)])
@pytest.mark.parametrize("fps", [5, 24])
def test_crawling_stamps_cannot_keep_an_old_sample_alive(model, step, longest, fps):
    bench = Bench(model).feed(TARGET, 5, fps, lag=lambda i: i * (1 / fps - step))
    assert np.diff(bench.times).max() <= 1.25
    assert np.diff(bench.times[2:]).max() <= longest
    assert all(can_see for can_see, _ in bench.states)


@pytest.mark.parametrize("lags", [(0, 0.3), (0, -3600), (0, 0.3, 0.7), (0,) * 47 + (0.5,)])
def test_publishers_with_different_clocks_change_neither_rate_nor_flag(model, lags):
    bench = Bench(model).feed(TARGET, 5, 48, lambda i: lags[i % len(lags)])
    before = len(bench.samples)
    bench.feed(TARGET, 4, 48, lambda i: lags[i % len(lags)])
    assert (len(bench.samples) - before, set(bench.states[240:])) == (16, {UP})
    assert "two publishers" in bench.report().message
    assert bench.feed(TARGET, 7).report().level == Level.OK


def test_a_second_publisher_is_named_even_on_the_same_clock(model):
    assert (
        "has 2 publishers"
        in Bench(model).feed(TARGET, 1).report(replace(LINK, publishers=2)).message
    )


def test_a_change_of_rate_does_not_blind_it(model):
    bench = Bench(model, rate=0.2, confirm_frames=1).feed(TARGET, 4)
    bench.detector.reconfigure(model, replace(bench.detector.settings, rate=10))
    assert bench.report().values["detected"] == "true"


@pytest.mark.parametrize(
    ("frames", "fps", "flags", "words"),
    [
        ([*map(still, range(4)), *[TARGET] * 12], 4, "0111111111111100", "frozen"),
        ([*map(still, range(3)), *map(lights_out, range(3))], 4, "011000", "is black"),
        ([*map(still, range(4))], 1, "0111", ""),
        ([*map(still, range(4))], 0.5, "0000", "frame_timeout"),
    ],
    ids=["frozen", "lights out", "1 fps", "0.5 fps"],
)
def test_evaluate_agrees(k2dnmf, model_path, tmp_path, frames, fps, flags, words):
    bag = write_bag(tmp_path / "run", frames, fps=fps)
    result = k2dnmf("evaluate", model_path, bag, "-o", tmp_path / "out")
    with (tmp_path / "out/scores.csv").open() as file:
        assert "".join(row["detected"] for row in csv.DictReader(file)) == flags
    assert words in result.err
    assert ("blind" in result.err) == bool(words)


@pytest.mark.parametrize(
    ("lag", "samples", "words"),
    [(lambda i: i % 2 * 0.3, 16, "two publishers"), (lambda i: i / 24, 8, "has grown by 2.0 s")],
    ids=["two publishers", "lag"],
)
def test_evaluate_names_bad_stamps(k2dnmf, model_path, tmp_path, lag, samples, words):
    def stamp(time):
        return time - round(1e9 * lag(round((time - START) * 12e-9)))

    bag = write_bag(tmp_path / "run", [*map(still, range(49))], fps=12, stamp=stamp)
    assert words in k2dnmf("evaluate", model_path, bag, "-o", tmp_path / "out").err
    rows = (tmp_path / "out/scores.csv").read_text().splitlines()[1:]
    assert len(rows) == pytest.approx(samples, abs=3)
