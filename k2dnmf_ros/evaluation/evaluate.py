"""The one evaluation function, behind the command and Python alike."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from k2dnmf_ros.detection.detector import Detector
from k2dnmf_ros.errors import OutputError, RecordingError
from k2dnmf_ros.evaluation.intervals import Gallery
from k2dnmf_ros.evaluation.matching import match_targets
from k2dnmf_ros.evaluation.metrics import measure
from k2dnmf_ros.evaluation.report import render_report
from k2dnmf_ros.evaluation.results import DETECTION_COLUMNS, SCORE_COLUMNS, Results
from k2dnmf_ros.evaluation.scoring import Scoring
from k2dnmf_ros.evaluation.video import VIDEO, VideoWriter, open_video
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.outputs import Kind, all_or_none
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.reports.pages import REPORT, write_page
from k2dnmf_ros.reports.tables import table_kind, write_csv
from k2dnmf_ros.settings import DetectorSettings

_SUMMARY_KEYS = {"model_id", "settings", "warnings"}
_OUTPUTS = {
    "scores.csv": table_kind(SCORE_COLUMNS, oldest=6),
    "detections.csv": table_kind(DETECTION_COLUMNS),
    "summary.json": Kind(
        "a summary", lambda file: json.loads(file.read_bytes()).keys() >= _SUMMARY_KEYS
    ),
    "report.html": REPORT,
}


def evaluate(
    model: Model,
    footage: Sequence[Footage],
    topic: str,
    settings: DetectorSettings,
    progress: Progress,
    notes: list[str],
    *,
    folder: Path | None = None,
    video: Path | None = None,
    other_inputs: Sequence[Path] = (),
) -> Results:
    """Evaluate a model, and write the `folder` and the `video` if they are named.

    Warnings go to `notes`, and into the report and the summary. `other_inputs` are the files
    that the arguments were read from, which no output may replace.
    """
    if not footage:
        raise RecordingError(
            "nothing to evaluate: add recordings, `target`, `background` or `labels`"
        )
    if video and video.suffix.lower() != ".mp4":
        raise OutputError(f"the video is an MP4 file, so {video} must end in .mp4")
    footage = match_targets(footage, model.targets, notes.append)
    outputs = [(folder / name, kind) for name, kind in _OUTPUTS.items()] if folder else []
    outputs += [(video, VIDEO)] if video else []
    with all_or_none(outputs, [*other_inputs, *(each.path for each in footage)]) as files:
        drawn = len(model.targets), settings.control_limit
        with open_video(files[-1], *drawn) if video else nullcontext() as writer:
            results = _score(model, footage, topic, settings, writer, progress, notes)
        if folder:
            _write(results, *files[: len(_OUTPUTS)])
    return results


def _score(
    model: Model,
    footage: Sequence[Footage],
    topic: str,
    settings: DetectorSettings,
    video: VideoWriter | None,
    progress: Progress,
    notes: list[str],
) -> Results:
    galleries = {name: Gallery(name, len(model.targets)) for name in model.targets}
    scores = []
    for each in footage:
        detector = Detector(model, settings)
        with each.open(topic) as recording:
            scores.append(Scoring(detector, each, recording, galleries, video).run(progress, notes))
    metrics = {name: measure(scores, name, settings) for name in model.targets}
    return Results(model, settings, scores, metrics, galleries, tuple(notes))


def _write(results: Results, scores: Path, detections: Path, summary: Path, report: Path) -> None:
    write_csv(scores, SCORE_COLUMNS, results.score_rows())
    write_csv(detections, DETECTION_COLUMNS, results.detection_rows())
    write_atomically(summary, json.dumps(results.summary(), indent=2).encode())
    write_page(report, render_report(results))
