import cv2
import pytest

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
