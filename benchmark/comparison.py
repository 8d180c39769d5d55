"""`k2dnmf compare` on each task of a footage folder: python -m benchmark.comparison FOOTAGE DIR."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmark.footage import SAME_FOOTAGE, Task, read_tasks
from benchmark.table import print_table
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.comparison.compare import compare
from k2dnmf_ros.comparison.methods import METHODS
from k2dnmf_ros.comparison.protocol import INTERFERENCE, RANDOM, TARGET_SETS, TIME
from k2dnmf_ros.comparison.results import Row
from k2dnmf_ros.recordings.footage import Footage, gather_footage
from k2dnmf_ros.settings import TrainingSettings

_COLUMNS = {
    "targets only": (TARGET_SETS, "accuracy"),
    "its spread": (TARGET_SETS, "accuracy_std"),
    "with interference": ((INTERFERENCE,), "accuracy"),
    "false alarms": ((INTERFERENCE,), "false_alarm_rate"),
    "AUC": ((INTERFERENCE,), "auc"),
}


def _as_recordings(task: Task, folder: Path) -> list[Footage]:
    """Link the frames of each sequence and class into a folder, which is then one recording."""
    sides = defaultdict(list)
    for shot in task.shots:
        path, is_target = shot.path, bool(shot.targets)
        link = folder / f"{'target' if is_target else 'background'}-{shot.sequence}" / path.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(path.resolve())
        sides[is_target].append(link.parent)
    return gather_footage(sides[True], sides[False])


def _mean(tables: list[list[Row]], method: str, split: str, rank: int, column: str) -> str:
    """Average a column over the tasks, each at its smallest (rank 0) or largest (-1) size."""
    test_sets, field = _COLUMNS[column]
    values = []
    for table in tables:
        rows = [row for row in table if (row.method, row.split) == (method, split)]
        size = sorted(row.training_frames for row in rows)[rank]
        chosen = [r for r in rows if r.training_frames == size and r.test_set in test_sets]
        values.append(np.mean([getattr(row, field) for row in chosen]))
    return f"{np.mean(values):.2f}" if field == "auc" else f"{100 * np.mean(values):.1f}"


def main() -> None:
    """Write each task's report under DIR, and print the means over the tasks."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    # Tasks that differ only in their folds are the same task here.
    tasks = {
        tuple((shot.path, shot.targets) for shot in task.shots): task
        for task in read_tasks(arguments.footage, SAME_FOOTAGE)
    }
    tables = []
    for task in tasks.values():
        folder = arguments.output / task.name
        footage, settings = _as_recordings(task, folder), TrainingSettings()
        with reporting() as (progress, _):
            tables.append(compare(footage, "", [300, 1000], 3, settings, folder, progress, []))
        print(f"{task.name}: at most {max(row.training_frames for row in tables[-1])} frames")

    columns = [(0, "targets only"), *((-1, name) for name in _COLUMNS)]
    header = ["", "targets only, smallest size", *_COLUMNS]
    for split in (RANDOM, TIME):
        rows = ([m, *(_mean(tables, m, split, *column) for column in columns)] for m in METHODS)
        print_table(f"{split.capitalize()} split, in percent", header, rows)


if __name__ == "__main__":
    main()
