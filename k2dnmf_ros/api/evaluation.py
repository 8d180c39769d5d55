"""k2dnmf_ros.evaluate."""

import html
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from k2dnmf_ros.api.calling import Targets, check_names, paths, target_paths, warning_the_caller
from k2dnmf_ros.cli.arguments import FLAG_SETTINGS
from k2dnmf_ros.evaluation import evaluate as evaluation
from k2dnmf_ros.evaluation.headlines import headlines
from k2dnmf_ros.evaluation.metrics import Metrics
from k2dnmf_ros.evaluation.params_file import read_params_file
from k2dnmf_ros.evaluation.report import render_report
from k2dnmf_ros.evaluation.results import DETECTION_COLUMNS, SCORE_COLUMNS, Results
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.progress import Progress, no_progress
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.recordings.labels.whole import Given, Listed
from k2dnmf_ros.settings import DetectorSettings


class Evaluation:
    """What `evaluate` found. It prints as its headlines, and a notebook shows it as the report."""

    def __init__(self, results: Results) -> None:
        self._results = results

    @property
    def metrics(self) -> Mapping[str, Metrics]:
        """Each target's metrics, by its name."""
        return self._results.metrics

    @property
    def scores(self) -> list[dict[str, Any]]:
        """The rows of scores.csv, as `pandas.DataFrame` takes them."""
        return [dict(zip(SCORE_COLUMNS, row, strict=True)) for row in self._results.score_rows()]

    @property
    def detections(self) -> list[dict[str, Any]]:
        """The rows of detections.csv."""
        rows = self._results.detection_rows()
        return [dict(zip(DETECTION_COLUMNS, row, strict=True)) for row in rows]

    @property
    def summary(self) -> dict[str, Any]:
        """What summary.json holds."""
        return self._results.summary()

    def __repr__(self) -> str:
        return "\n".join([f"Scored {self._results.samples} samples", *headlines(self._results)])

    def _repr_html_(self) -> str:
        # In a frame of its own, or the report's styles would restyle the notebook.
        base = '<base href="about:srcdoc"></head>'  # Keeps its links within the frame.
        page = html.escape(render_report(self._results).replace("</head>", base, 1))
        return f'<iframe srcdoc="{page}" sandbox style="width:100%;height:640px;border:0"></iframe>'


def evaluate(
    model: Model | Given,
    recordings: Listed = (),
    *,
    target: Targets = (),
    background: Listed = (),
    labels: Given | None = None,
    topic: str = "",
    output: Given | None = None,
    video: Given | None = None,
    params_file: Given | None = None,
    node: str = "",
    progress: Progress = no_progress,
    **settings: Any,
) -> Evaluation:
    """Score recordings as `k2dnmf evaluate` does, with a model or the path of one.

    `recordings` are unlabelled. Nothing is written but the `output` folder and the `video`, if
    they are named. The `settings` are the command's options, such as `control_limit`. Raises
    K2dnmfError.
    """
    check_names(settings, FLAG_SETTINGS)
    with warning_the_caller() as notes:
        chosen, file = DetectorSettings(), None if isinstance(model, Model) else model
        if parameters := _path(params_file):
            chosen = read_params_file(parameters, node, notes.append)
        loaded = model if isinstance(model, Model) else Model.load(model)
        listed = target_paths(target), paths(background), labels, paths(recordings)
        results = evaluation.evaluate(
            loaded,
            gather_footage(*listed, held_out=True, known=loaded.targets),
            topic,
            chosen.changed(settings | {"model": os.fspath(file or "")}),
            progress,
            notes,
            folder=_path(output),
            video=_path(video),
            other_inputs=[*filter(None, map(_path, [file, labels, params_file]))],
        )
    return Evaluation(results)


def _path(given: Given | None) -> Path | None:
    return Path(os.path.expanduser(given)) if given else None
