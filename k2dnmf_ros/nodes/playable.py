"""Which camera of a bag `ros2 bag play` can give the detector, and which bags it cannot play."""

import os
import shlex
from pathlib import Path

import yaml

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.bags.metadata import read_promise
from k2dnmf_ros.recordings.bags.topics import choose_topic


def playable_camera(bag: Path, wanted: str) -> str:
    """Return the camera topic of a rosbag2 folder, or of one storage file."""
    folder = bag if bag.is_dir() else bag.parent
    offline = f"`k2dnmf evaluate MODEL {shlex.quote(str(bag))} -o REPORT` reads it as it is"
    promise = read_promise(folder)
    if promise and bag != folder and bag.name not in promise.files:
        promise = None
    compression = _compression_mode(folder) if promise else ""

    # The player learns of compression from metadata.yaml, which it reads only in a folder.
    if bag != folder and (compression or bag.suffix == ".zstd"):
        raise RecordingError(
            f"ros2 bag play cannot unpack one file of a compressed bag: give its folder; {offline}"
        )
    if compression == "file" and not os.access(folder, os.W_OK):
        raise RecordingError(
            f"ros2 bag play unpacks {bag} in its own folder, which is read-only: copy it; {offline}"
        )
    if promise and not any(promise.counts.values()):
        raise RecordingError(
            f"{bag} has no Image or CompressedImage frames, only "
            f"{', '.join(sorted(promise.messages)) or 'metadata'}; if one is video, {offline}"
        )
    if promise:
        return choose_topic(str(bag), promise.counts, wanted, flag="image_topic:=")
    if bag == folder:
        raise RecordingError(f"{bag} has no readable metadata.yaml: run `ros2 bag reindex` on it")
    if not wanted:
        raise RecordingError(f"add image_topic:=TOPIC; `k2dnmf inspect {bag}` lists the cameras")
    return f"/{wanted.lstrip('/')}"


def _compression_mode(folder: Path) -> str:
    bag = yaml.safe_load((folder / "metadata.yaml").read_bytes())["rosbag2_bagfile_information"]
    return str(bag.get("compression_mode", "")).lower() if bag.get("compression_format") else ""
