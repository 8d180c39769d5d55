import os

import pytest
import yaml

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.nodes.playable import playable_camera
from support.recordings import numbered, write_bag


def storage_file(bag):
    (file,) = (path for path in bag.iterdir() if path.name != "metadata.yaml")
    return file


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_one_file_of_a_bag_needs_a_topic_only_when_it_is_alone(tmp_path, storage):
    file = storage_file(write_bag(tmp_path / "run", numbered(2), storage))
    assert playable_camera(file, "") == playable_camera(file.parent, "") == "/camera/image"
    stranger = file.rename(file.with_stem("other"))
    with pytest.raises(RecordingError, match="add image_topic:="):
        playable_camera(stranger, "")
    assert playable_camera(stranger, "bow") == "/bow"


@pytest.mark.parametrize("zstd", ["FILE", "MESSAGE"])
def test_a_compressed_bag_is_played_only_as_a_folder(tmp_path, zstd):
    bag = write_bag(tmp_path / "run", numbered(2), zstd=zstd)
    assert playable_camera(bag, "") == "/camera/image"
    with pytest.raises(RecordingError, match="give its folder"):
        playable_camera(storage_file(bag), "/camera/image")


def test_only_a_bag_that_must_be_unpacked_needs_a_writable_folder(tmp_path, monkeypatch):
    bags = {
        mode: write_bag(tmp_path / mode, numbered(2), zstd=mode) for mode in ("FILE", "MESSAGE")
    }
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anywhere.
    assert playable_camera(bags["MESSAGE"], "") == "/camera/image"
    with pytest.raises(RecordingError, match="read-only"):
        playable_camera(bags["FILE"], "")


def test_a_bag_of_video_or_without_metadata_is_refused_with_its_cure(tmp_path):
    metadata = write_bag(tmp_path / "run", numbered(2)) / "metadata.yaml"
    content = yaml.safe_load(metadata.read_text())
    (topic,) = content["rosbag2_bagfile_information"]["topics_with_message_count"]
    topic["topic_metadata"]["type"] = "foxglove_msgs/msg/CompressedVideo"
    metadata.write_text(yaml.safe_dump(content))
    with pytest.raises(RecordingError, match=r"only /camera/image.*k2dnmf evaluate"):
        playable_camera(metadata.parent, "")
    metadata.unlink()
    with pytest.raises(RecordingError, match="ros2 bag reindex"):
        playable_camera(metadata.parent, "")
