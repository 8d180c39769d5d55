"""The flag and the health report, with time passed in."""

import gc
import weakref
from dataclasses import replace

import cv2
import numpy as np
import pytest

from k2dnmf_ros import Model
from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.detection.flag import Flag
from k2dnmf_ros.detection.health import Level
from k2dnmf_ros.settings import DetectorSettings
from support.bench import LINK, Bench
from support.frames import background_frame, edited, raw, target_frame

TARGET, BACKGROUND = raw(target_frame()), raw(background_frame())
SHORT = edited(TARGET, data=b"short")


def test_the_flag_needs_samples_in_a_row():
    flag, settings, states = Flag(), DetectorSettings(confirm_frames=2, release_frames=3), []
    for degree in (0.9, 0.1, 0.8, 0.8, 0.1, 0.1, 0.9, 0.1, 0.1, 0.79):
        flag.update(degree, settings)
        states.append(int(flag.is_up))
    assert states == [0, 0, 0, 1, 1, 1, 1, 1, 1, 0]


def test_a_healthy_stream_decodes_only_its_samples(model):
    bench = Bench(model).feed(TARGET, 6)
    report = bench.report()
    assert bench.decoded == len(bench.samples) == 24
    assert (report.level, report.message) == (Level.OK, "Target")
    assert float(report.values["input_rate_hz"]) == pytest.approx(24, rel=0.02)
    assert float(report.values["output_rate_hz"]) == pytest.approx(4, rel=0.02)
    assert report.values["model_id"] == model.identity
    assert bench.feed(BACKGROUND, 1).report().message == "No target"


def test_a_dead_camera_drops_the_flag_and_is_named(model):
    bench = Bench(model).feed(TARGET, 1)
    bench.now += 0.9
    assert bench.report().message == "Target"
    bench.now += 0.2
    report = bench.report()
    assert (report.level, report.values["detected"]) == (Level.ERROR, "false")
    assert "no frames on /bow/image" in report.message
    assert not bench.feed(TARGET, 1 / 24).samples[-1].detected


@pytest.mark.parametrize(
    ("colour", "noise", "word"), [(3, 3, "black"), (254, 2, "white"), ((150, 120, 30), 0, "flat")]
)
def test_a_blank_picture_is_not_no_target(model, colour, noise, word):
    blank = np.random.default_rng(0).normal(colour, noise, (480, 640, 3)).clip(0, 255)
    bench = Bench(model, release_frames=100).feed(TARGET, 1).feed(raw(blank.astype("u1")), 0.25)
    assert not bench.samples[-1].detected
    assert bench.report().level == Level.ERROR
    assert f"is {word}" in bench.report().message


def test_one_bad_frame_costs_neither_the_flag_nor_a_sample(model):
    bench = Bench(model).feed(TARGET, 1).feed(SHORT, 1 / 24).feed(TARGET, 23 / 24)
    assert [sample.detected for sample in bench.samples] == [False] + [True] * 7
    assert (bench.report().level, bench.report().values["bad_frames"]) == (Level.WARN, "1")
    assert bench.feed(TARGET, 6).report().level == Level.OK


@pytest.mark.parametrize(
    ("message", "words"),
    [(SHORT, "needs 230400 bytes"), (edited(TARGET, encoding="32FC1"), "depth")],
)
def test_only_bad_frames_blind_it(model, message, words):
    bench = Bench(model).feed(TARGET, 1).feed(message, 1.1)
    assert words in bench.report().message
    assert not bench.detector.detected


def test_time_going_back_resets_the_flag(model):
    bench = Bench(model).feed(TARGET, 1)
    bench.stamp_offset = -50
    assert [sample.detected for sample in bench.feed(TARGET, 0.5).samples[3:]] == [
        True,
        False,
        True,
    ]


def test_a_low_rate_never_looks_like_a_lost_camera(model):
    bench = Bench(model, rate=0.5)
    assert {bench.feed(TARGET, 0.5).report().level for _ in range(20)} == {Level.OK}


def test_lost_best_effort_frames_are_reported_with_the_cure(model):
    report = Bench(model).feed(TARGET, 6, fps=2).report(replace(LINK, reliability="best_effort"))
    assert report.level == Level.WARN
    assert "2.0 Hz" in report.message
    assert "fastdds_camera.xml" in report.message


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (raw(cv2.resize(target_frame(), (640, 360))), "shape, 640x360"),
        (raw(target_frame(), "mono8"), "is grey but training was colour"),
        (raw(decode(raw(target_frame(), "mono8")).pixels[..., None].repeat(3, 2)), "is grey"),
    ],
)
def test_another_camera_is_warned_of(model, message, words):
    assert words in Bench(model).feed(message, 1).report().message


def test_new_water_is_warned_of_by_the_share_of_recent_samples(model):
    elsewhere = raw(background_frame()[..., ::-1].copy())
    bench = Bench(model).feed(BACKGROUND, 10)
    assert bench.feed(elsewhere, 4).report().level == Level.OK
    bench.feed(BACKGROUND, 0.5)
    assert "'no target' is unproven" in bench.feed(elsewhere, 5).report().message
    assert "ten seconds of the target" in bench.feed(BACKGROUND, 2).report().message
    assert bench.feed(BACKGROUND, 5).report().level == Level.OK


def test_a_new_model_must_raise_the_flag_itself(model, model_path):
    detector = Bench(model).feed(TARGET, 1).detector
    detector.reconfigure(model, DetectorSettings(rate=8))
    assert detector.detected
    detector.reconfigure(Model.load(model_path), detector.settings)
    assert not detector.detected


def test_going_blind_frees_the_frames_without_waiting_for_the_garbage_collector(model):
    bench = Bench(model).feed(TARGET, 1)
    frames = [weakref.ref(sample.frame) for sample in bench.samples]
    bench.samples.clear()
    gc.disable()
    try:
        bench.now += 5
        bench.feed(BACKGROUND, 0.25)
        assert [frame() is None for frame in frames] == [True] * 4
    finally:
        gc.enable()
