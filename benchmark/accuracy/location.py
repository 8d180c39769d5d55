"""How well the point and the box fit, over all target frames of the test folds."""

from collections.abc import Sequence
from pathlib import Path

from benchmark.accuracy.trials import Figures, in_parallel, mean_of, predictions, trained
from benchmark.footage import NEW_RUN, NEW_SITE, SAME_FOOTAGE, Shot, Task, read_tasks
from benchmark.table import print_table
from k2dnmf_ros import Model
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.training.metrics import Guess, box_metrics

BOXED_FRAMES = 20
_TASKS = {
    SAME_FOOTAGE: ("posts-same-site", "buoys", "prism"),
    NEW_RUN: ("gate", "buoy", "marker"),
    NEW_SITE: ("gate-other-camera",),
}
_COLUMNS = ("no boxes: point in the box", "20 boxes: centre in the box", "20 boxes: IoU ≥ 0.5")


def run(folder: Path, seeds: range) -> None:
    """Print a row for each task that has boxes."""
    tasks = [task for task in read_tasks(folder, *_TASKS) if task.name in _TASKS[task.group]]
    results = iter(in_parallel(_measure, [(task, seed) for task in tasks for seed in seeds]))
    means = {f"{task.group}/{task.name}": mean_of([next(results) for _ in seeds]) for task in tasks}
    means["**mean**"] = mean_of(list(means.values()))
    rows = ([name, *(f"{each[column]:.2f}" for column in _COLUMNS)] for name, each in means.items())
    print_table("Location", ["", *_COLUMNS], rows)


def guesses(model: Model, shots: Sequence[Shot], target: str) -> list[tuple[Guess, list[Box]]]:
    """Locate a target in the frames that have boxes of it, whether or not it is flagged."""
    boxed, index = [shot for shot in shots if target in shot.boxes], model.index_of(target)
    found = (each.detections[index] for each in predictions(model, boxed))
    return [
        ((each.position or (-1, -1), each.box), shot.boxes[target])
        for each, shot in zip(found, boxed, strict=True)
    ]


def _measure(task: Task, seed: int) -> Figures:
    points, boxes = (
        box_metrics(
            [
                guess
                for training, test in task.splits()
                for guess in guesses(trained(training, seed, boxed=boxed).model, test, "target")
            ]
        )
        for boxed in (0, BOXED_FRAMES)
    )
    assert points
    assert boxes
    values = points.centre_in_box, boxes.centre_in_box, boxes.overlapping or 0
    return dict(zip(_COLUMNS, values, strict=True))
