"""Running every method through every trial, and writing results.csv and report.html."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from k2dnmf_ros.comparison.methods import METHODS, PAPER
from k2dnmf_ros.comparison.plots import against_size, degrees_by_method
from k2dnmf_ros.comparison.protocol import (
    INTERFERENCE,
    RANDOM,
    TARGET_SETS,
    TIME,
    Trial,
    plan,
    usable,
)
from k2dnmf_ros.comparison.results import Outcome, Row, tabulate
from k2dnmf_ros.outputs import all_or_none, check_outputs
from k2dnmf_ros.progress import Progress
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.reports.pages import REPORT, render_page, write_page
from k2dnmf_ros.reports.tables import table_kind, write_csv
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.reading import read_dataset

_MOST_FRAMES = 2400
"""The paper's 1200 target frames, and as many of background."""
_THREADS = 2


def compare(
    footage: Sequence[Footage],
    topic: str,
    sizes: Sequence[int],
    repeats: int,
    settings: TrainingSettings,
    folder: Path,
    progress: Progress,
    notes: list[str],
) -> list[Row]:
    """Run the paper's protocol. Each target recording is one type of target, whatever its name."""
    columns, inputs = [each.name for each in fields(Row)], [each.path for each in footage]
    outputs = [(folder / "results.csv", table_kind(columns)), (folder / "report.html", REPORT)]
    check_outputs(outputs, inputs)
    framing = replace(PAPER.framing, crop=settings.crop, grey=False)
    dataset = read_dataset(
        footage, topic, settings.rate, framing, progress, notes.append, _MOST_FRAMES
    )
    dataset = usable(dataset, notes)
    trials = plan(dataset, sizes, repeats, settings.seed)
    if (largest := max(trial.size for trial in trials)) < max(sizes):
        notes.append(
            f"the sizes were scaled down to at most {largest} training frames: every target "
            "recording must give the same number, within 10%, and keep some for testing"
        )

    jobs = [(method, trial) for trial in trials for method in METHODS]
    outcomes: list[Outcome] = []
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for done, result in enumerate(pool.map(partial(_run, dataset, settings), jobs), 1):
            outcomes += result
            progress("Comparing the methods", done / len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)

    rows = tabulate(outcomes)
    splits = {split: _section(split, rows, outcomes) for split in (RANDOM, TIME)}
    page = {"splits": splits, "notes": notes, "repeats": repeats, "sources": dataset.sources}
    with all_or_none(outputs, inputs) as (results_file, report_file):
        write_csv(results_file, columns, map(astuple, rows))
        write_page(report_file, render_page("comparison.html", **page))
    return rows


def headline(rows: Sequence[Row], split: str) -> list[tuple[Row, Row | None]]:
    """Return each method's target-only and interference rows at the split's largest size."""
    largest = max(row.training_frames for row in rows if row.split == split)
    found = {
        (row.method, row.test_set): row
        for row in rows
        if (row.split, row.training_frames) == (split, largest)
    }
    return [(found[name, TARGET_SETS[0]], found.get((name, INTERFERENCE))) for name in METHODS]


def _run(dataset: Dataset, settings: TrainingSettings, job: tuple[str, Trial]) -> list[Outcome]:
    method, trial = job
    settings = replace(settings, seed=settings.seed ^ trial.repeat)
    degree = METHODS[method](dataset.subset(trial.training), settings)
    return [
        Outcome(
            method,
            trial,
            test_set,
            np.array([degree(dataset.frames[index]) for index in indices]),
            dataset.is_target[indices],
        )
        for test_set, indices in trial.tests.items()
    ]


def _section(split: str, rows: Sequence[Row], outcomes: Sequence[Outcome]) -> dict[str, Any]:
    table = headline(rows, split)
    last = next(each.trial for each in reversed(outcomes) if each.trial.split == split)
    means = [("Accuracy, targets only", TARGET_SETS[1], "accuracy")]
    if INTERFERENCE in last.tests:
        means += [
            ("Accuracy with interference", INTERFERENCE, "accuracy"),
            ("False-alarm rate", INTERFERENCE, "false_alarm_rate"),
        ]
    spreads = [(title, test_set, f"{field}_std") for title, test_set, field in means]
    mine = [row for row in rows if row.split == split]
    return {
        "table": table,
        "degrees": degrees_by_method([each for each in outcomes if each.trial is last]),
        "means": against_size(mine, means),
        "spread": against_size(mine, spreads) if last.repeat else None,
    }
