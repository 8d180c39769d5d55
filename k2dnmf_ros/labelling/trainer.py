"""Training and scoring in the background, one job at a time."""

import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from k2dnmf_ros.errors import K2dnmfError, explain, one_line
from k2dnmf_ros.labelling.editor import Editor
from k2dnmf_ros.labelling.review import Review
from k2dnmf_ros.labelling.scores import Scores, score_recording, sightings
from k2dnmf_ros.labelling.spans import edge_at
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.recordings.labels.loose_images import recording_key
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.checks import SeparationError
from k2dnmf_ros.training.train import train_to_file

TRAINING, SCORING = "training", "scoring"
_BATCH = 100
"""Samples after which a long recording's proposals so far are listed."""


class _CancelledError(Exception):
    """Raised from the progress report, which every long loop makes."""


@dataclass
class Job:
    """Where the latest job is, and how it ended."""

    activity: str = ""
    """TRAINING, SCORING, or empty once it is over."""
    stage: str = ""
    fraction: float = 0.0
    error: str = ""
    notes: list[str] = field(default_factory=list)
    is_cancelled: bool = False

    def report(self, stage: str, fraction: float) -> None:
        """Take the progress, or end the job if it has been cancelled."""
        if self.is_cancelled:
            raise _CancelledError
        self.stage, self.fraction = stage, fraction


class Trainer:
    """Trains as `k2dnmf train --labels` does, and then scores the recordings on the page."""

    def __init__(
        self,
        editor: Editor,
        ends: Mapping[Path, float],
        topic: str,
        settings: TrainingSettings,
        output: Path,
    ) -> None:
        """Take the page's recordings as `ends`, each with its length."""
        self._editor, self._ends, self._topic, self._settings = editor, ends, topic, settings
        self.output = output
        self.job = Job()
        self.review: Review | None = None
        self.is_saved = False
        """Whether the model under review is the one in `output`."""
        self.reviews = 0
        self._thread: threading.Thread | None = None

    def show(self, model: Model) -> None:
        """Review a model that was trained before."""
        review = Review(model, self._editor, self._editor.store.document.entries, 0)
        self._take(review, is_saved=True)
        self._start(SCORING, lambda job: self._score(review, job))

    def train(self) -> None:
        """Start training on the labels file as it is now, unless that is under way."""
        if self.job.activity == TRAINING:
            return
        self.cancel()
        editor = self._editor
        labels, renames = editor.store.document.entries, len(editor.renames)
        if not labels:
            raise K2dnmfError("nothing is labelled yet: mark a target and some background first")
        footage = gather_footage(labels=editor.store.path)

        def work(job: Job) -> None:
            try:
                fit = train_to_file(
                    footage, self._topic, self._settings, self.output, job.report, job.notes.append
                )
            except SeparationError as error:
                # Its disputes often show which labels are to blame.
                fit, job.error = error.fit, explain(error)
            review = Review(fit.model, editor, labels, renames)
            review.take_fit(fit, [recording_key(each.path) for each in footage])
            del fit  # It holds every training frame.
            self._take(review, is_saved=not job.error)
            if not job.error:
                job.activity = SCORING
                self._score(review, job)

        self._start(TRAINING, work)

    def cancel(self) -> None:
        """Stop the job, and wait for it."""
        self.job.is_cancelled = True
        self.wait()

    def wait(self) -> None:
        """Return when the job is over."""
        if self._thread:
            self._thread.join()

    def _take(self, review: Review, *, is_saved: bool) -> None:
        self.review, self.is_saved = review, is_saved
        self.reviews += 1

    def _start(self, activity: str, work: Callable[[Job], None]) -> None:
        job = self.job = Job(activity, "Starting")

        def run() -> None:
            try:
                work(job)
            except _CancelledError:
                pass
            except (K2dnmfError, OSError, ModuleNotFoundError) as error:
                job.error = explain(error)
            except Exception as error:  # The page must hear of it, or it would wait for ever.
                logging.getLogger(__name__).exception("%s failed", job.activity)
                job.error = f"{job.activity} failed: {one_line(error)}"
            job.activity = ""

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def _score(self, review: Review, job: Job) -> None:
        for path, end in self._ends.items():
            scores = review.scores.setdefault(recording_key(path), Scores())
            for score in score_recording(
                review.model, path, self._topic, self._settings.rate, job.report, job.notes
            ):
                scores.live.append(score)
                if not len(scores.live) % _BATCH:
                    scores.sightings = list(sightings(scores.live, edge_at(score.time)))
            scores.sightings = list(sightings(scores.live, end))
        review.is_scored = True
