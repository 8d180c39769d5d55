"""Looking back over a dive: times to copy, blind time, thumbnails and the video."""

import re
from itertools import pairwise

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import k2dnmf_ros
from k2dnmf_ros.demo.bag_writer import START
from k2dnmf_ros.errors import OutputError
from k2dnmf_ros.evaluation.intervals import Intervals
from k2dnmf_ros.recordings.labels.times import time_number, time_text
from support.evaluation import results
from support.frames import background_frame, compressed, edited, noisy, target_frame
from support.recordings import write_bag, write_folder, write_timed_bag, write_video

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HEADER = "recording,start,end,label,left,top,right,bottom\n"


def frames(pattern, each=1):
    scenes = (target_frame() if c == "T" else background_frame() for c in pattern)
    repeated = (scene for scene in scenes for _ in range(each))
    return [noisy(frame, index) for index, frame in enumerate(repeated)]


@given(st.floats(0, 20_000) | st.integers(0, 10**7).map(lambda n: n / 1000))
def test_a_written_time_is_never_late_nor_over_a_millisecond_early(seconds):
    minutes, rest = map(float, time_text(seconds).split(":"))
    assert seconds - 0.00101 < 60 * minutes + rest <= seconds
    assert seconds - 1.01e-6 < time_number(seconds) <= seconds


@pytest.mark.parametrize(("fps", "rate"), [(29.97, 4), (24, 24)])
def test_a_time_copied_from_the_report_selects_that_very_sample(model, tmp_path, fps, rate):
    bag = write_bag(tmp_path / "run", frames(".T.T", 16), fps=fps, start=START + 37_123_456)
    found = k2dnmf_ros.evaluate(model, bag, rate=rate, output=tmp_path / "out")
    copied = re.findall(r"<b>(\S+)</b> to <b>(\S+)</b>", results(tmp_path / "out")[2])
    flags = [row["detected"] for row in found.scores]
    rises = [int(now > before) for before, now in pairwise([0, *flags])]
    assert len(copied) == sum(rises) == 2
    for row, selected in (("run,{},{},target\n", flags), ("run,{},,target,0,0,1,1\n", rises)):
        (tmp_path / "labels.csv").write_text(HEADER + "".join(row.format(*t) for t in copied))
        rows = k2dnmf_ros.evaluate(model, labels=tmp_path / "labels.csv", rate=rate).scores
        assert [int(row["label"] == "target") for row in rows] == selected


def test_the_box_of_a_damaged_sample_goes_to_its_stand_in(model, tmp_path):
    messages = [compressed(frame) for frame in frames("T", 18)]
    messages[6] = edited(messages[6], data=messages[6].data[:200])
    write_bag(tmp_path / "run", messages)
    (tmp_path / "labels.csv").write_text(HEADER + "run,0.25,,target,0,0,1,1\n")
    rows = k2dnmf_ros.evaluate(model, labels=tmp_path / "labels.csv").scores
    assert [row["time"] for row in rows if row["label"]] == [pytest.approx(7 / 24, abs=1e-5)]


@pytest.fixture
def dropouts(tmp_path):
    """The target throughout. The camera stops from 1 s to 4 s, and from 5 s to the end at 8 s."""
    times = [index / 8 for index in (*range(9), *range(32, 41))]
    messages = [*zip(times, frames("T", 18), strict=True), (8, None)]
    return write_timed_bag(tmp_path / "run", [(START + int(t * 1e9), m) for t, m in messages])


def test_a_dropout_ends_a_detection_and_is_blind_time(model, dropouts, tmp_path):
    found = k2dnmf_ros.evaluate(model, dropouts, confirm_frames=1, output=tmp_path / "out")
    assert [(row["start"], row["end"]) for row in found.detections] == [(0, 2), (4, 6)]
    _, summary, page = results(tmp_path / "out")
    assert summary["blind_seconds"] == pytest.approx(4, abs=0.2)
    assert "<td>0:02.0</td><td>0:04.0</td>" in page
    assert not k2dnmf_ros.evaluate(model, dropouts, frame_timeout=5).summary["blind_seconds"]


def test_a_noiseless_simulator_can_switch_the_freeze_check_off(k2dnmf, model_path, tmp_path):
    bag = write_bag(tmp_path / "run", [target_frame()] * 16, fps=4)
    for options, last in (((), "0"), (("--freeze-timeout", 0), "1")):
        result = k2dnmf("evaluate", model_path, bag, "-o", tmp_path / "out", *options)
        assert results(tmp_path / "out")[0][-1]["valid"] == last
        assert ("Blind for" in result.out) == (last == "0")


def test_only_the_most_extreme_intervals_keep_a_thumbnail():
    intervals = Intervals("gate", 2, lowest_first=True)
    for time, degrees in enumerate([(0.5, 0.3, 0.4), (0.6,), (0.7, 0.1), (0.7,)]):
        for degree in degrees:
            intervals.extend("run", time, degree, str(degree).encode)
        intervals.close(time + 1)
    assert [each.thumbnail for each in intervals.all] == [b"0.3", b"", b"0.1", b""]
    assert [each.start for each in intervals.shown] == [2, 0]


def test_the_report_says_how_much_it_leaves_out(model, tmp_path, monkeypatch):
    monkeypatch.setattr("k2dnmf_ros.evaluation.intervals._MOST_DETECTIONS_SHOWN", 3)
    bag = write_bag(tmp_path / "run", frames("T." * 11), fps=4)
    flags = {"confirm_frames": 1, "release_frames": 1, "control_limit": 0.75}
    found = k2dnmf_ros.evaluate(model, background=bag, output=tmp_path / "out", **flags)
    page = results(tmp_path / "out")[2]
    assert (len(found.detections), page.count("image/jpeg")) == (11, 3 + 8)
    assert "The 8 with the lowest peaks are not shown" in page
    assert "3 more are not shown" in page
    assert '<tr class="chosen"><td>0.75</td><td>n/a</td><td>50.0%</td>' in page


def read_video(path):
    """Return each frame's time, and whether the flag's green is on its picture."""
    with av.open(str(path)) as file:
        stream = file.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        pictures = [(f.time, f.to_ndarray(format="bgr24")[:480:2, ::2]) for f in file.decode()]
    green = [(np.abs(each - [80, 220, 80]).max(axis=2) < 25).sum() > 100 for _, each in pictures]
    return [time for time, _ in pictures], "".join(str(int(each)) for each in green)


def test_the_video_has_every_frame_at_its_time_with_the_flag(k2dnmf, model_path, tmp_path):
    video = write_video(tmp_path / "run.avi", frames("TTT..", 3), fps=12)
    grey = write_folder(tmp_path / "odd", [background_frame()[:201, :99, 1]])
    command = ("evaluate", model_path, video, grey, "-o", tmp_path / "out")
    assert k2dnmf(*command, "--video", tmp_path / "dive.mp4").code == 0
    times, flags = read_video(tmp_path / "dive.mp4")
    assert times == pytest.approx(np.arange(16) / 12, abs=1e-3)
    assert flags == "000111111111000" + "0"


def test_the_video_shows_no_flag_through_a_dropout(model, dropouts, tmp_path):
    k2dnmf_ros.evaluate(model, dropouts, video=tmp_path / "dive.mp4")
    times, flags = read_video(tmp_path / "dive.mp4")
    assert (times[8:11], flags[8:10]) == (pytest.approx([1, 2, 4]), "10")


def test_the_video_replaces_only_its_own_kind(model, tmp_path):
    folder, video = write_folder(tmp_path / "run", frames("T")), tmp_path / "dive.mp4"
    for _ in range(2):
        k2dnmf_ros.evaluate(model, folder, video=video)
    ours = video.read_bytes()
    (tmp_path / "bad.mcap").write_bytes(b"")
    with pytest.raises(k2dnmf_ros.K2dnmfError):
        k2dnmf_ros.evaluate(model, [folder, tmp_path / "bad.mcap"], video=video)
    with pytest.raises(OutputError, match="one of the inputs"):
        k2dnmf_ros.evaluate(model, video, video=video)
    with pytest.raises(OutputError, match=r"must end in \.mp4"):
        k2dnmf_ros.evaluate(model, folder, video=tmp_path / "dive.avi")
    assert video.read_bytes() == ours
    assert not list(tmp_path.glob(".*"))
    video.write_bytes(ours.replace(b"k2dnmf", b"GoPro9"))
    with pytest.raises(OutputError, match="is not a video as k2dnmf writes it"):
        k2dnmf_ros.evaluate(model, folder, video=video)


def test_a_notebook_shows_the_report_and_nothing_is_written(model, tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path / "run", frames("TT")))
    found = k2dnmf_ros.evaluate(model, target=".")
    assert repr(found).splitlines()[:2] == ["Scored 2 samples", "Detections: 1"]
    assert re.fullmatch(r'<iframe srcdoc="[^"<]*Detections: 1[^"<]*" .*', found._repr_html_())
    assert len(list(tmp_path.rglob("*"))) == 3
