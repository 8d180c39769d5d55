"""Footage to a dataset: the samples that the node would take, where they are labelled."""

from collections.abc import Iterator, Sequence

from k2dnmf_ros.camera.bit_depth import DepthMemory
from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.progress import Progress, Warn
from k2dnmf_ros.recordings.footage import Footage, target_names
from k2dnmf_ros.recordings.labels.annotation import Annotation
from k2dnmf_ros.recordings.reading import is_sample, read_through
from k2dnmf_ros.recordings.recording import Frame, Recording
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.intake import Intake


def read_dataset(
    footage: Sequence[Footage],
    topic: str,
    rate: float,
    framing: Framing,
    progress: Progress,
    warn: Warn,
    limit: int = 0,
) -> Dataset:
    """Read in a stream. An example's `recording` is its index in `footage`."""
    intake = Intake(target_names(footage), framing, limit)
    for index, each in enumerate(footage):
        with each.open(topic) as recording:
            samples = _labelled_samples(each, recording, rate, framing, progress, warn)
            pictures = (_unfitted(index, frame, *decoded) for frame, decoded in samples)
            blank = intake.take(str(each.path), recording.topic, pictures)
        if blank:
            warn(f"{recording.name}: left out {blank} black, white or flat samples")
    return intake.dataset(warn)


def _unfitted(
    recording: int, frame: Frame, picture: Picture, labels: Annotation
) -> tuple[Example, Size]:
    where = recording, frame.time, labels.boxes, labels.source
    return Example(picture.pixels, labels.targets, *where), picture.size


def _labelled_samples(
    footage: Footage,
    recording: Recording,
    rate: float,
    framing: Framing,
    progress: Progress,
    warn: Warn,
) -> Iterator[tuple[Frame, tuple[Picture, Annotation]]]:
    """Decode only the frames that are both samples and labelled."""
    sampler, depth, annotator = Sampler(rate), DepthMemory(), footage.annotator(recording, rate)

    def use(frame: Frame) -> tuple[Picture, Annotation] | None:
        if not (is_sample(recording, sampler, frame) and annotator.at(frame).is_labelled):
            return None
        try:
            return depth.settle(frame.decode(framing.needed)), annotator.at(frame)
        except FrameError:
            annotator.damaged()
            raise

    notes: list[str] = []
    yield from read_through(recording, use, sampler, progress, notes)
    for note in notes + annotator.warnings():
        warn(note)
