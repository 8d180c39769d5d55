"""From a path to a recording, whatever its kind."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.bags.bag import Bag, is_bag
from k2dnmf_ros.recordings.bags.cameras import open_camera
from k2dnmf_ros.recordings.bags.topics import camera_topics, choose_topic
from k2dnmf_ros.recordings.folder import IMAGE_SUFFIXES, ImageFolder, images_in, left_out_of
from k2dnmf_ros.recordings.recording import Recording


@contextmanager
def open_recording(path: Path, topic: str = "") -> Iterator[Recording]:
    """Open a recording's camera. `topic` is needed only for a bag with several."""
    with _open(path) as source:
        if isinstance(source, Bag):
            yield open_camera(source, _chosen(source, topic))
        else:
            yield source


@contextmanager
def open_every_camera(path: Path, topic: str = "") -> Iterator[list[Recording | RecordingError]]:
    """Open each camera topic of a recording, or only `topic`, or give the reason why not."""
    with _open(path) as source:
        if isinstance(source, Bag):
            topics = camera_topics(source.image_counts)
            if topic or not topics:
                topics = [_chosen(source, topic)]
            yield [_camera_or_reason(source, name) for name in topics]
        else:
            yield [source]


def _chosen(bag: Bag, topic: str) -> str:
    return choose_topic(str(bag.path), bag.image_counts, topic, listing=bag.listing())


def _camera_or_reason(bag: Bag, topic: str) -> Recording | RecordingError:
    try:
        return open_camera(bag, topic)
    except RecordingError as error:
        return error


@contextmanager
def _open(path: Path) -> Iterator[Bag | Recording]:
    if not (path.is_dir() or path.is_file()):
        raise RecordingError(f"{path}: no such recording")
    if path.name == "metadata.yaml":
        path = path.parent
    if is_bag(path):
        with TemporaryDirectory(prefix="k2dnmf-") as scratch, ExitStack() as stack:
            yield Bag(path, Path(scratch), stack)
    elif path.is_dir():
        yield _image_folder(path)
    elif path.suffix.lower() in IMAGE_SUFFIXES:
        yield ImageFolder(path, [path])
    else:
        # PyAV is loaded only for video.
        from k2dnmf_ros.recordings.video.file import VideoFile

        with closing(VideoFile(path)) as video:
            yield video


def _image_folder(path: Path) -> ImageFolder:
    images, others = images_in(path), left_out_of(path)
    if not images:
        raise RecordingError(
            f"{path} holds no bag file and no images{f', only {others}' if others else ''}: name "
            "the bags, videos or image folders themselves, not a folder above them"
        )
    folder = ImageFolder(path, images)
    if others:
        folder.losses.append(
            f"left out {others}: name subfolders and videos as recordings of their own, and "
            "convert other pictures to JPEG or PNG"
        )
    return folder
