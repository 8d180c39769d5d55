"""From a path to a recording, whatever its kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.bags.bag import Bag, is_bag
from k2dnmf_ros.recordings.bags.stream import BagStream
from k2dnmf_ros.recordings.bags.topics import choose_topic
from k2dnmf_ros.recordings.folder import IMAGE_SUFFIXES, ImageFolder, images_in
from k2dnmf_ros.recordings.recording import Recording
from k2dnmf_ros.recordings.video import Video


@contextmanager
def open_recording(path: Path, topic: str = "") -> Iterator[Recording]:
    """Open a recording's camera. `topic` is needed only for a bag with several."""
    with _open(path) as source:
        if isinstance(source, Bag):
            yield BagStream(source, choose_topic(str(path), source.image_counts, topic))
        else:
            yield source


@contextmanager
def open_every_camera(path: Path, topic: str = "") -> Iterator[list[Recording]]:
    """Open each image topic of a recording, or only `topic`."""
    with _open(path) as source:
        if isinstance(source, Bag):
            topics = sorted(+source.image_counts)
            if topic or not topics:
                topics = [choose_topic(str(path), source.image_counts, topic)]
            yield [BagStream(source, name) for name in topics]
        else:
            yield [source]


@contextmanager
def _open(path: Path) -> Iterator[Bag | Recording]:
    if not (path.is_dir() or path.is_file()):
        raise RecordingError(f"{path}: no such recording")
    if path.name == "metadata.yaml":
        path = path.parent
    if is_bag(path):
        with TemporaryDirectory(prefix="k2dnmf-") as scratch:
            yield Bag(path, Path(scratch))
    elif path.is_file():
        yield ImageFolder(path, [path]) if path.suffix.lower() in IMAGE_SUFFIXES else Video(path)
    elif images := images_in(path):
        yield ImageFolder(path, images)
    else:
        raise RecordingError(
            f"{path} holds no bag file and no images: name the bags, videos or image folders "
            "themselves, not a folder above them"
        )
