"""Everything that one `k2dnmf label` has open."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.labelling.editor import Editor
from k2dnmf_ros.labelling.reel import Reel
from k2dnmf_ros.labelling.review import Finding
from k2dnmf_ros.labelling.sample_labels import end_of
from k2dnmf_ros.labelling.thumbnails import Thumbnails
from k2dnmf_ros.labelling.trainer import Trainer
from k2dnmf_ros.labelling.viewer import Viewer
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.outputs import MODEL, Kind, check_outputs
from k2dnmf_ros.recordings.labels.loose_images import is_image, recording_key
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.settings import TrainingSettings

_LABELS = Kind("a labels file", lambda _: True)
"""Reading it has shown that already."""


@dataclass(frozen=True)
class Clip:
    """A recording that the user named."""

    index: int
    path: Path
    key: str
    end: float
    period: float
    """Seconds between samples."""


@dataclass(frozen=True)
class Session:
    """Whoever uses the editor, or starts a job, holds `lock`. It is taken before a reel."""

    identity: str
    """The same for a later command with the same files, so that an open tab can carry on."""
    clips: Sequence[Clip]
    editor: Editor
    viewer: Viewer
    thumbnails: Thumbnails
    trainer: Trainer
    lock: threading.Lock

    def findings(self, clip: Clip) -> list[Finding]:
        """List the open disputes and proposals of a recording."""
        review = self.trainer.review
        return review.findings(clip.key, clip.end, clip.period) if review else []


@contextmanager
def open_session(
    recordings: Sequence[Path],
    labels: Path,
    model: Path | None,
    topic: str,
    settings: TrainingSettings,
) -> Iterator[Session]:
    """Open the files, or raise the error that `train` would meet later."""
    if image := next(filter(is_image, recordings), None):
        raise RecordingError(f"{image} is one image: name its folder, to label the images in it")
    paths = list({recording_key(path): path for path in recordings}.values())
    output = model or _unused(labels.with_name("model.npz"))
    check_outputs([(labels, _LABELS), (output, MODEL)], paths)
    editor = Editor(labels, paths)
    with ExitStack() as stack:
        opened = [stack.enter_context(open_recording(path, topic)) for path in paths]
        reels = [Reel(recording, settings.rate) for recording in opened]
        clips = [
            Clip(index, path, recording_key(path), end_of(reel), reel.period)
            for index, (path, reel) in enumerate(zip(paths, reels, strict=True))
        ]
        trainer = Trainer(editor, {each.path: each.end for each in clips}, topic, settings, output)
        stack.callback(trainer.cancel)
        if output.exists() and output.stat().st_size:
            loaded = Model.load(output)
            known = {name.casefold() for name in editor.targets}
            editor.targets += [name for name in loaded.targets if name.casefold() not in known]
            trainer.show(loaded)
        files = repr([str(labels.resolve()), topic, *(clip.key for clip in clips)])
        yield Session(
            hashlib.sha256(files.encode()).hexdigest()[:16],
            clips,
            editor,
            stack.enter_context(closing(Viewer(reels))),
            stack.enter_context(closing(Thumbnails(paths, topic))),
            trainer,
            threading.Lock(),
        )


def _unused(path: Path) -> Path:
    """Find a free name: a model that the user did not name may be the vehicle's."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())
