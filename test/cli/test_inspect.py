import cv2
import numpy as np
import pytest

import k2dnmf_ros.cli.inspect  # noqa: F401  Before a test patches what it imports.
from support.frames import edited, raw, scenes
from support.recordings import START, numbered, write_bag, write_folder, write_video


def test_it_lists_every_camera_and_why_one_is_unusable(k2dnmf, tmp_path):
    depth = [edited(raw(frame, "mono16"), encoding="16UC1") for frame in numbered(3)]
    topics = {"/bow": [raw(frame, "rgb8") for frame in numbered(49)], "/depth": depth}
    result = k2dnmf("inspect", write_bag(tmp_path / "run", topics))
    assert result.code == 0
    for words in (
        "rgb8 32x24",
        "49 frames, 24.0 fps",
        "0:02.0",
        "gaps: none",
        "stamps: good",
        "is depth",
    ):
        assert words in result.out


@pytest.mark.parametrize(
    ("stamp", "words"),
    [
        (lambda time: 0, "all zero"),
        (lambda time: START, "23 frozen"),
        (lambda time: time - 400 * 86400 * 10**9, "400 days behind"),
        (lambda time: START + (time - START) % (5 * 10**8), "1 going back"),
    ],
)
def test_stamp_trouble(k2dnmf, tmp_path, stamp, words):
    assert words in k2dnmf("inspect", write_bag(tmp_path / "run", numbered(24), stamp=stamp)).out


def test_gaps(k2dnmf, tmp_path):
    (tmp_path / "run").mkdir()
    for part, start in enumerate((START, START + 5 * 10**9)):
        write_bag(tmp_path / "run" / f"run_{part}.bag", numbered(25), "ros1", start=start)
    assert "gaps: 4.0 s at 0:01.0" in k2dnmf("inspect", tmp_path / "run").out


def test_the_sheet_shows_every_kind_of_recording_even_if_one_is_bad(k2dnmf, bags, tmp_path):
    video = write_video(tmp_path / "run.avi", scenes(True), fps=4)
    folder = write_folder(tmp_path / "stills", scenes(True))
    sheet = tmp_path / "sheet.png"
    result = k2dnmf(
        "inspect", bags.target, tmp_path / "gone", video, folder, "--sheet", sheet, "--every", 1
    )
    assert (result.code, result.err.count("\n")) == (1, 1)
    blue, _, red = cv2.split(cv2.imread(str(sheet)).astype("i2"))
    assert (blue - red > 30).sum() / (192 * 144) == pytest.approx(3 * 12, rel=0.1)


def test_recordings_may_follow_the_options(k2dnmf, bags, tmp_path):
    assert k2dnmf("inspect", bags.target, "--every", 1, bags.background).out.count("48 frames") == 2
    assert "unrecognized arguments: --shet" in k2dnmf("inspect", bags.target, "--shet", "a").err
    assert "unrecognized arguments: run" in k2dnmf("train", "-o", tmp_path / "m.npz", "run").err


@pytest.mark.parametrize("count", [3, 12])
def test_the_sheet_is_bounded_and_shows_each_recording(k2dnmf, tmp_path, monkeypatch, count):
    monkeypatch.setattr("k2dnmf_ros.recordings.sheet.MOST_THUMBNAILS", 40)
    frames = [np.full((24, 32, 3), (200, 0, 0), np.uint8)] * 60
    folders = [write_folder(tmp_path / "frames", frames)] * count
    assert k2dnmf("inspect", *folders, "--sheet", tmp_path / "a.png", "--every", 0.1).code == 0
    sheet = cv2.imread(str(tmp_path / "a.png"))
    assert 2 * count <= (sheet == (200, 0, 0)).all(axis=2).sum() / (192 * 144) <= 40
    assert len(sheet) < 5 * 204


def test_too_many_recordings_for_a_sheet_are_refused_at_once(k2dnmf, tmp_path):
    assert "at most 1000" in k2dnmf("inspect", *["run"] * 1001, "--sheet", tmp_path / "a.png").err
