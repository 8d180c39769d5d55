"""Footage to a dataset: the samples that the node would take, where they are labelled."""

from collections import Counter
from collections.abc import Iterator, Sequence

from k2dnmf_ros.camera.bit_depth import DepthMemory
from k2dnmf_ros.camera.blankness import blankness, is_grey
from k2dnmf_ros.camera.picture import Picture
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.model.provenance import Source
from k2dnmf_ros.progress import Progress, Warn
from k2dnmf_ros.recordings.footage import Footage, target_names
from k2dnmf_ros.recordings.labels.annotation import Annotation
from k2dnmf_ros.recordings.reading import is_sample, read_through
from k2dnmf_ros.recordings.recording import Frame, Recording
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.thinning import Thinning


def most_samples(targets: int) -> int:
    """Return how many samples training keeps, however long the footage."""
    return 1200 + 200 * targets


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
    targets = target_names(footage)
    thinning, sources = Thinning(limit or most_samples(len(targets))), []
    for index, each in enumerate(footage):
        counts: Counter[bool] = Counter()
        blank, grey = 0, True
        with each.open(topic) as recording:
            samples = _labelled_samples(each, recording, rate, framing, progress, warn)
            for frame, (picture, labels) in samples:
                fitted, size = framing.fit(picture.pixels), picture.size
                if blankness(fitted):
                    blank += 1
                    continue
                counts[bool(labels.targets)] += 1
                grey = grey and is_grey(fitted)
                kept = framing.recolour(fitted) if framing.grey else fitted
                thinning.offer(
                    Example(kept, labels.targets, index, frame.time, labels.boxes, labels.source)
                )
        if blank:
            warn(f"{recording.name}: left out {blank} black, white or flat samples")
        if counts:
            name = str(each.path)
            sources.append(Source(name, recording.topic, size, grey, counts[True], counts[False]))

    examples = thinning.examples()
    if len(examples) < thinning.offered:
        warn(f"using {len(examples)} of the {thinning.offered} labelled samples, evenly spaced")
    return Dataset(examples, targets, tuple(sources))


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
