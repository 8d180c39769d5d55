import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from k2dnmf_ros.errors import RecordingError
from support.frames import scenes
from support.video import (
    FFMPEG,
    FOXGLOVE,
    VIDEO_TYPES,
    as_messages,
    barcodes,
    encoded,
    read_barcodes,
    write_blueos,
    write_video_bag,
)

EVERY = list(range(60))
ON_TIME = (pytest.approx(np.arange(60) / 20), EVERY, "")


@pytest.fixture(scope="module", params=["libx264", "libx265"])
def codec(request):
    return request.param


@pytest.fixture(scope="module")
def messages(codec):
    return as_messages(encoded(barcodes(60), codec))


@pytest.mark.parametrize("kind", VIDEO_TYPES)
@pytest.mark.parametrize("storage", ["mcap", "humble", "ros1"])
def test_every_type_in_every_storage(tmp_path, messages, kind, storage):
    bag = write_video_bag(tmp_path / "run", messages, kind, storage.replace("humble", "sqlite3"))
    if storage == "humble":
        with closing(sqlite3.connect(bag / "run.db3")) as database:
            database.execute("DROP TABLE message_definitions")
    assert read_barcodes(bag) == ON_TIME


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_the_bags_own_definition_wins(tmp_path, messages, storage):
    older = "std_msgs/Header header\nuint8[] data\nint32 img_width\nstring encoding"
    assert (
        read_barcodes(write_video_bag(tmp_path / "a", messages, FFMPEG, storage, older)) == ON_TIME
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"compression": "LZ4"}, {"use_chunking": False}, {"repeat_schemas": False}],
    ids=str,
)
def test_blueos_whole_and_after_a_power_cut(tmp_path, messages, options):
    path = write_blueos(tmp_path / "dive.mcap", messages, **options)
    assert read_barcodes(path) == ON_TIME
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    _, numbers, notes = read_barcodes(path)
    assert 25 < len(numbers) < 60
    assert numbers == EVERY[: len(numbers)]
    assert "cut off" in notes


def test_reordered_frames_are_timed_in_the_order_of_showing(tmp_path, codec):
    messages = as_messages(encoded(barcodes(60), codec, parameters="bframes=3"))
    assert [stamp for _, stamp, _ in messages] != [time for time, _, _ in messages]
    assert read_barcodes(write_video_bag(tmp_path / "run", messages)) == ON_TIME


def test_a_message_for_each_slice_and_parameter_set(tmp_path):
    units = [
        (time, stamp, b"\0\0\1" + unit)
        for time, stamp, data in as_messages(encoded(barcodes(60), parameters="bframes=0:slices=3"))
        for unit in data.split(b"\0\0\1")[1:]
    ]
    assert len(units) > 180
    assert read_barcodes(write_video_bag(tmp_path / "run", units)) == ON_TIME


def test_a_recording_that_begins_between_keyframes(tmp_path, messages):
    times, numbers, notes = read_barcodes(write_video_bag(tmp_path / "run", messages[5:]))
    assert (times, numbers) == (pytest.approx(np.arange(15, 55) / 20), EVERY[20:])
    assert "15 frames that come before the first keyframe" in notes
    with pytest.raises(RecordingError, match=r"no usable frame.*keyframe"):
        read_barcodes(write_video_bag(tmp_path / "short", messages[5:15]))


def test_lost_messages_shift_no_later_frame(tmp_path, messages):
    times, numbers, _ = read_barcodes(
        write_video_bag(tmp_path / "a", messages[:25] + messages[30:])
    )
    assert (times[-20:], numbers[-20:]) == (pytest.approx(np.arange(40, 60) / 20), EVERY[40:])


def test_another_codec_is_refused_with_the_bags_topics(tmp_path):
    path = write_blueos(tmp_path / "dive.mcap", as_messages(encoded(barcodes(3), "libvpx")))
    listing = "video/cam/stream (foxglove.CompressedVideo), mavlink/1/1/HEARTBEAT (mavlink as json)"
    with pytest.raises(RecordingError, match=f"neither H.264 nor H.265.*{re.escape(listing)}"):
        read_barcodes(path)


def test_every_offline_command_reads_video(k2dnmf, tmp_path):
    frames = [each[::2, ::2].copy() for each in scenes(True) + scenes(False)]
    bag = write_video_bag(tmp_path / "run", as_messages(encoded(frames, fps=4), 4), FOXGLOVE)
    labels, model = tmp_path / "labels.csv", tmp_path / "model.npz"
    labels.write_text("recording,start,end,label\nrun,0,12,target\nrun,12,24,background\n")
    assert "96 frames, 4.0 fps" in k2dnmf("inspect", bag).out
    assert k2dnmf("train", "--labels", labels, "-o", model).code == 0
    assert "Scored 96 samples" in k2dnmf("evaluate", model, "-o", tmp_path / "out", bag).out
