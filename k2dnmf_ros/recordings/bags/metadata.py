"""What a bag's metadata.yaml promises. The frames themselves are read without it."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml

from k2dnmf_ros.camera.message import COMPRESSED_IMAGE, IMAGE


@dataclass(frozen=True)
class Promise:
    """The files, and the frames on each image topic, that the recorder says it wrote."""

    files: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    messages: dict[str, int] = field(default_factory=dict)
    """The counts of all topics, video included."""


def read_promise(folder: Path) -> Promise | None:
    """Return None if the file is missing or garbled, as a power cut leaves it."""
    try:
        bag = yaml.safe_load((folder / "metadata.yaml").read_bytes())["rosbag2_bagfile_information"]
        topics = [
            (each["topic_metadata"], int(each["message_count"]))
            for each in bag["topics_with_message_count"]
        ]
        return Promise(
            [Path(name).name for name in bag["relative_file_paths"]],
            {topic["name"]: n for topic, n in topics if topic["type"] in (IMAGE, COMPRESSED_IMAGE)},
            {topic["name"]: n for topic, n in topics},
        )
    except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError):
        return None
