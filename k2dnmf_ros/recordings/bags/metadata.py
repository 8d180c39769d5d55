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


def read_promise(folder: Path) -> Promise | None:
    """Return None if the file is missing or garbled, as a power cut leaves it."""
    try:
        bag = yaml.safe_load((folder / "metadata.yaml").read_bytes())["rosbag2_bagfile_information"]
        return Promise(
            [Path(name).name for name in bag["relative_file_paths"]],
            {
                topic["topic_metadata"]["name"]: int(topic["message_count"])
                for topic in bag["topics_with_message_count"]
                if topic["topic_metadata"]["type"] in (IMAGE, COMPRESSED_IMAGE)
            },
        )
    except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError):
        return None
