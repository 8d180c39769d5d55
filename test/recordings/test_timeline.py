import csv

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.timeline import timeline
from support.frames import scenes
from support.recordings import START, numbered, read_all, write_bag, write_timed_bag

SECOND, DAY = 10**9, 86400 * 10**9
SMOOTH = np.arange(32) / 4
STEADY = START + np.arange(32) * SECOND // 4
LATE = np.arange(32) >= 12


def read(tmp_path, times, storage="mcap", others=()):
    """`others` are the place and time of messages on another topic."""
    messages = list(zip(times.tolist(), numbered(len(times)), strict=True))
    for place, time in reversed(others):
        messages.insert(place, (time, None))
    bag = write_timed_bag(tmp_path / "run", messages, storage)
    frames, notes = read_all(bag)
    with open_recording(bag) as recording:
        assert [pixels[0, 0, 0] for _, pixels in frames] == list(range(len(times)))
        return [time for time, _ in frames], recording.duration, " ".join(notes)


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
@pytest.mark.parametrize(
    ("times", "words"),
    [
        (STEADY - 3 * SECOND * LATE, "back 3.0 s at 0:03.0"),
        (STEADY - 400 * DAY * LATE, "back 400 days at 0:03.0"),
        (STEADY + 10 * DAY * LATE, "forward 10 days at 0:03.0"),
        (STEADY + 3600 * SECOND * LATE, "forward 3600.0 s at 0:03.0"),
        (STEADY + DAY * LATE - 2 * DAY * (np.arange(32) > 20), "at 0:03.0, back 2 days at 0:05.2"),
        *[(STEADY * (np.arange(32) != at), "time of 0") for at in (0, 9, 31)],
        (STEADY * (np.arange(32) > 3), "4 messages"),
        (STEADY - 100 * SECOND * (np.arange(32) == 9), "out of line"),
        (STEADY + 100 * SECOND * (np.arange(32) == 9), "out of line"),
    ],
)
def test_time_runs_on_smoothly_and_the_step_is_named(tmp_path, storage, times, words):
    found, duration, notes = read(tmp_path, times, storage)
    assert (found, duration) == (pytest.approx(SMOOTH), pytest.approx(7.75))
    assert words in notes


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
@pytest.mark.parametrize(
    ("times", "others", "start", "words"),
    [
        (STEADY, [(0, 0)], 0, "time of 0"),
        (STEADY - START + 500 * SECOND, [(0, 0)], 0, "time of 0"),
        (STEADY, [(0, 20 * SECOND), (0, 22 * SECOND), (0, START - SECOND)], 3, "forward"),
        (STEADY - 9 * SECOND * LATE, [(0, START - 2 * SECOND)], 2, "back 9.0 s at 0:05.0"),
        (STEADY, [(32, START + 9 * DAY)], 0, "forward 9 days"),
    ],
)
def test_the_other_topics_share_the_clock(tmp_path, storage, times, others, start, words):
    found, duration, notes = read(tmp_path, times, storage, others)
    assert (found, duration) == (pytest.approx(SMOOTH + start), pytest.approx(7.75 + start))
    assert words in notes


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
@pytest.mark.parametrize(
    ("times", "others"),
    [
        (STEADY + 1200 * SECOND * LATE, []),
        (STEADY + 7200 * SECOND * LATE, [(12, START + n * 600 * SECOND) for n in range(1, 13)]),
        (STEADY - START, []),
        (START + np.arange(32) * 7200 * SECOND, []),
        (STEADY, [(32, START - 2 * SECOND), (32, START + 9 * SECOND)]),
    ],
    ids=["a pause", "a long dropout", "from 0", "a time-lapse", "one topic after another"],
)
def test_a_sound_clock_is_left_exactly_as_it_is(tmp_path, storage, times, others):
    everything = [*times.tolist(), *(time for _, time in others)]
    expected = [(time - min(everything)) / 1e9 for time in times.tolist()]
    duration = (max(everything) - min(everything)) / 1e9
    assert read(tmp_path, times, storage, others) == (expected, duration, "")


def test_frames_written_out_of_order_are_put_in_order(tmp_path):
    order = np.random.default_rng(0).permutation(32)
    bag = write_timed_bag(tmp_path / "run", [(int(STEADY[n]), numbered(32)[n]) for n in order])
    frames, notes = read_all(bag)
    assert [(time, pixels[0, 0, 0]) for time, pixels in frames] == [(n / 4, n) for n in range(32)]
    assert notes == []


TIMES = st.lists(st.sampled_from([0, 1, START, START + SECOND]) | st.integers(0, 2 * START))


@given(TIMES.filter(len), TIMES)
def test_any_times_at_all_give_a_timeline(camera, others):
    line = timeline(np.array(camera), np.array(others + camera))
    assert len(line.times) == len(camera)
    assert 0 <= line.times.min() <= line.times.max() <= line.duration


def test_labels_scores_and_the_sheet_share_it(k2dnmf, model_path, tmp_path):
    frames = scenes(False)[:16] + scenes(True)[:16]
    stepped = list(zip((STEADY - 3 * SECOND * LATE).tolist(), frames, strict=True))
    results = []
    for bag in (write_timed_bag(tmp_path / "a", stepped), write_bag(tmp_path / "b", frames, fps=4)):
        labels, sheet = tmp_path / "labels.csv", tmp_path / "sheet.png"
        labels.write_text(f"recording,start,end,label\n{bag},0,4,background\n{bag},4,8,target\n")
        assert k2dnmf("evaluate", model_path, "--labels", labels, "-o", tmp_path).code == 0
        assert k2dnmf("inspect", bag, "--sheet", sheet).code == 0
        with (tmp_path / "scores.csv").open() as file:
            scores = [row[1:4] for row in csv.reader(file)]
        results.append((scores, cv2.imread(str(sheet))[40:].tobytes()))
    assert len(results[0][0]) == 33
    assert results[0] == results[1]
