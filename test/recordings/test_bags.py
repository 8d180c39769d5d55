import re
import shutil
import sqlite3

import pytest
import yaml
from mcap.writer import Writer as McapWriter

from k2dnmf_ros.demo.bag_writer import serialised
from k2dnmf_ros.errors import RecordingError
from support.frames import compressed, edited, raw
from support.recordings import START, numbered, read_all, read_numbers, write_bag

STORAGES = ["sqlite3", "mcap"]


def storage_file(bag):
    return next(path for path in bag.iterdir() if path.name != "metadata.yaml")


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.iterdir()}


def edit_metadata(bag, edit):
    tree = yaml.safe_load((bag / "metadata.yaml").read_text())
    edit(tree["rosbag2_bagfile_information"])
    (bag / "metadata.yaml").write_text(yaml.safe_dump(tree))


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("zstd", [None, "FILE", "MESSAGE"])
def test_every_layout_is_read_whole_and_left_untouched(tmp_path, storage, zstd):
    bag = write_bag(tmp_path / "run.bag", numbered(30), storage, zstd=zstd)
    bag = bag.rename(tmp_path / "pool #1? 100%.bag")
    before, folder_time = snapshot(bag), bag.stat().st_mtime_ns
    for path in (bag, storage_file(bag), bag / "metadata.yaml"):
        assert read_numbers(path) == (list(range(30)), "")
    assert (snapshot(bag), bag.stat().st_mtime_ns) == (before, folder_time)


def test_a_ros1_bag_under_any_name(tmp_path):
    assert read_numbers(write_bag(tmp_path / "dive", numbered(9), "ros1")) == (list(range(9)), "")


@pytest.mark.parametrize("storage", STORAGES)
def test_split_files_are_read_in_number_order(tmp_path, storage):
    (tmp_path / "run").mkdir()
    for part in range(12):
        frames, start = numbered(2, first=2 * part), START + part * 10**9
        file = storage_file(write_bag(tmp_path / str(part), frames, storage, fps=2, start=start))
        file.rename(tmp_path / "run" / f"run_{part}{file.suffix}")
    frames, notes = read_all(tmp_path / "run")
    assert [(time, pixels[0, 0, 0]) for time, pixels in frames] == [(i / 2, i) for i in range(24)]
    assert "metadata.yaml is missing" in notes[0]


@pytest.mark.parametrize("version", [5, 9], ids=["Humble", "Jazzy"])
def test_metadata_that_disagrees_with_the_storage_hides_no_frame(tmp_path, version):
    def edit(info):
        info.update(storage_identifier="", version=version)
        qos = "- history: 3\n  depth: 0" if version == 5 else [{"history": "unknown"}]
        info["topics_with_message_count"][0]["topic_metadata"]["offered_qos_profiles"] = qos

    bag = write_bag(tmp_path / "run", numbered(5))
    edit_metadata(bag, edit)
    assert read_numbers(bag) == (list(range(5)), "")


def test_fewer_frames_and_files_than_promised_are_stated(tmp_path):
    def edit(info):
        info["topics_with_message_count"][0]["message_count"] = 9
        info["relative_file_paths"].append("run_1.db3")

    bag = write_bag(tmp_path / "run", numbered(5))
    edit_metadata(bag, edit)
    assert re.search("missing.*run_1.db3.*only 5 of 9 frames", read_numbers(bag)[1])


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("zstd", [None, "FILE"])
@pytest.mark.parametrize("size", [(24, 32), (120, 160)])
def test_a_power_cut_keeps_the_frames_before_it(tmp_path, storage, zstd, size):
    originals = numbered(4000 if size == (24, 32) else 200, size)
    bag = write_bag(tmp_path / "run", originals, storage, zstd=zstd)
    (bag / "metadata.yaml").unlink()
    file = storage_file(bag)
    file.write_bytes(file.read_bytes()[: int(0.6 * file.stat().st_size)])
    frames, notes = read_all(bag)
    assert 0.48 < len(frames) / len(originals) < 0.61
    assert all(
        (pixels == original).all() for (_, pixels), original in zip(frames, originals, strict=False)
    )
    assert re.search("cut off or damaged.*recover.*frames", notes[0])


@pytest.mark.parametrize(
    ("storage", "command"),
    [("sqlite3", ".recover"), ("mcap", "mcap recover"), ("ros1", "rosbag reindex")],
)
def test_a_cut_that_leaves_nothing_names_the_recovery_command(tmp_path, storage, command):
    bag = write_bag(tmp_path / "run", numbered(5), storage)
    file = bag if storage == "ros1" else storage_file(bag)
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(RecordingError, match=command):
        read_all(bag)


def test_frames_left_in_a_write_ahead_log_are_read(tmp_path):
    bag = write_bag(tmp_path / "live", numbered(5))
    database = sqlite3.connect(storage_file(bag), isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute(
        "INSERT INTO messages SELECT id + 5, topic_id, timestamp + 1000000000, data FROM messages"
    )
    crashed = shutil.copytree(bag, tmp_path / "crashed", ignore=shutil.ignore_patterns("*-shm"))
    database.close()
    before = snapshot(crashed)
    assert read_numbers(crashed)[0] == list(range(5)) * 2
    assert snapshot(crashed) == before


def test_a_damaged_chunk_loses_only_its_own_frames(tmp_path):
    file = storage_file(write_bag(tmp_path / "run", numbered(100, (120, 160)), "mcap"))
    content = bytearray(file.read_bytes())
    frame = content.index(numbered(100, (120, 160))[40].tobytes())
    record = content.rindex(b"\5", 0, content.rindex(b"bow", 0, frame) - 44 + 1)
    content[record + 1 : record + 9] = b"\xff" * 8
    file.write_bytes(content)
    numbers, notes = read_numbers(file)
    assert (numbers[0], numbers[-1], 40 in numbers) == (0, 99, False)
    assert f"only {len(numbers)} of 100" in notes


def test_time_counts_from_the_start_whatever_the_stamps_say(tmp_path):
    bag = write_bag(tmp_path / "run", numbered(3), fps=2, stamp=lambda time: time - 10**17)
    assert [time for time, _ in read_all(bag)[0]] == [0, 0.5, 1]


def test_damaged_frames_are_counted_and_none_at_all_is_an_error(tmp_path):
    good, bad = numbered(3), edited(raw(numbered(1)[0]), data=b"short")
    numbers, notes = read_numbers(write_bag(tmp_path / "some", [good[0], bad, good[2]]))
    assert numbers == [0, 2]
    assert "skipped 1 damaged" in notes
    with pytest.raises(RecordingError, match=r"no usable frame.*needs 2304 bytes"):
        read_all(write_bag(tmp_path / "none", [bad, bad]))


def test_our_debug_image_and_a_compressed_twin_are_not_other_cameras(tmp_path):
    twin = [compressed(frame) for frame in numbered(3, first=50)]
    topics = {"/a/compressed": twin, "/a": numbered(3), "/k2dnmf_detector/debug_image": numbered(3)}
    assert read_numbers(write_bag(tmp_path / "run", topics))[0] == [0, 1, 2]


def test_a_zstd_twin_is_no_camera_even_if_it_has_more_frames(k2dnmf, tmp_path):
    twin = [edited(compressed(frame), format="zstd", data=bytes(40)) for frame in numbered(9)]
    bag = write_bag(tmp_path / "run", {"/a/zstd": twin, "/a": numbered(3)})
    assert read_numbers(bag) == ([0, 1, 2], "")
    assert "/a/zstd" not in k2dnmf("inspect", bag).out


def test_ros1_messages_in_mcap(tmp_path):
    with (tmp_path / "run.mcap").open("wb") as file:
        writer = McapWriter(file)
        writer.start("ros1")
        schema = writer.register_schema("sensor_msgs/Image", "ros1msg", b"")
        channel = writer.register_channel("/image", "ros1", schema)
        for time, frame in enumerate(numbered(3), START):
            writer.add_message(channel, time, serialised(vars(raw(frame)), time, True), time)
        writer.finish()
    assert read_numbers(tmp_path / "run.mcap") == ([0, 1, 2], "")


def test_several_cameras_or_none_list_the_flag_to_paste(tmp_path):
    bag = write_bag(tmp_path / "run", {"/bow": numbered(2), "/down": numbered(3, first=7)})
    for wanted in ("", "/stern"):
        with pytest.raises(RecordingError, match=r"--topic /bow \(2 frames\) or --topic /down"):
            read_all(bag, wanted)
    assert read_numbers(bag, "down")[0] == [7, 8, 9]
    with pytest.raises(RecordingError, match="no camera frames"):
        read_all(write_bag(tmp_path / "empty", {}))


def test_a_folder_of_different_bags_is_not_one_recording(tmp_path):
    for name in ("morning.bag", "evening.bag"):
        write_bag(tmp_path / name, numbered(2), "ros1")
    with pytest.raises(RecordingError, match="several bags"):
        read_all(tmp_path)
