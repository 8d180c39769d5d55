"""Scoring footage and writing scores.csv, summary.json and report.html."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.evaluation.plots import degree_over_time, roc_curves
from k2dnmf_ros.evaluation.scoring import MISTAKES_SHOWN, Mistake, Scores, badness, score_footage
from k2dnmf_ros.evaluation.summary import Summary, colour_baseline, labelled_degrees, summarise
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.outputs import Kind, all_or_none
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.reports.pages import REPORT, write_page
from k2dnmf_ros.reports.tables import table_kind, write_csv
from k2dnmf_ros.settings import DetectorSettings
from k2dnmf_ros.training.description import describe

_COLUMNS = ("recording", "time", "label", "matching_degree", "control_limit", "detected")
_SUMMARY_KEYS = {"model_id", "settings", "warnings"}
_OUTPUTS = {
    "scores.csv": table_kind(_COLUMNS, oldest=6),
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
    folder: Path,
    progress: Progress,
    notes: list[str],
    other_inputs: Sequence[Path] = (),
) -> Summary:
    """Evaluate a model. Warnings go to `notes`, and into the report and the summary.

    `other_inputs` are the files that the arguments were read from, which no output may replace.
    """
    if not footage:
        raise RecordingError(
            "nothing to evaluate: add recordings, --target, --background or --labels"
        )
    outputs = [(folder / name, kind) for name, kind in _OUTPUTS.items()]
    inputs = [*other_inputs, *(each.path for each in footage)]
    with all_or_none(outputs, inputs) as (scores_file, summary_file, report_file):
        results = [score_footage(model, each, topic, settings, progress, notes) for each in footage]
        baseline = colour_baseline(results)
        summary = summarise(results, baseline, settings)
        _write_scores(scores_file, results, settings.control_limit)
        record = {"model_id": model.identity, "settings": asdict(settings), "warnings": notes}
        write_atomically(summary_file, json.dumps(record | asdict(summary), indent=2).encode())
        _write_report(report_file, model, results, baseline, summary, settings, notes)
    return summary


def _write_scores(path: Path, results: Sequence[Scores], limit: float) -> None:
    rows = (
        (each.name, round(time, 6), label, f"{degree:.9g}", limit, int(detected))
        for each in results
        for time, label, degree, detected in zip(
            each.times.tolist(), each.labels, each.degrees, each.detected, strict=True
        )
    )
    write_csv(path, _COLUMNS, rows)


def _write_report(
    path: Path,
    model: Model,
    results: Sequence[Scores],
    baseline: tuple[Array, Array] | None,
    summary: Summary,
    settings: DetectorSettings,
    notes: list[str],
) -> None:
    roc, limit = None, settings.control_limit
    if summary.hit_rate is not None and summary.false_alarm_rate is not None:
        curves = {"model": labelled_degrees(results)} | (
            {"mean colour": baseline} if baseline else {}
        )
        roc = roc_curves(curves, (summary.false_alarm_rate, summary.hit_rate))
    write_page(
        path,
        "evaluation.html",
        summary=summary,
        settings=settings,
        notes=notes,
        model=describe(model),
        roc=roc,
        timelines=(
            (each, degree_over_time(each.times, each.degrees, each.labels, each.detected, limit))
            for each in results
        ),
        misses=_worst(results, TARGET),
        alarms=_worst(results, BACKGROUND),
    )


def _worst(results: Sequence[Scores], label: str) -> list[Mistake]:
    mistakes = [each for scores in results for each in scores.mistakes if each.label == label]
    return sorted(mistakes, key=badness, reverse=True)[:MISTAKES_SHOWN]
