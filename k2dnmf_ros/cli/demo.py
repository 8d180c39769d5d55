"""k2dnmf demo."""

from argparse import Namespace
from pathlib import Path

from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.demo.figures import boxes_figure, degree_figure
from k2dnmf_ros.demo.live import play_live
from k2dnmf_ros.demo.pool import Pool
from k2dnmf_ros.demo.snapshot import snapshot
from k2dnmf_ros.demo.trial import FPS, record_run, write_labels
from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.reports.figures import png
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.description import held_out_text
from k2dnmf_ros.training.train import train_to_file

_NOTICE = "This footage is synthetic: it shows that the parts work, not how well they detect."
_TRAINING_RUNS, _TRAINING_SECONDS = {"run1": 0, "run2": 1}, 48
_UNSEEN_SEED = 2


def run(arguments: Namespace) -> None:
    """Render, record, train, and play an unseen run into the real node."""
    folder, seconds = arguments.output, arguments.seconds
    _claim(folder)
    print(_NOTICE, flush=True)
    model_path, plot_path = folder / "model.npz", folder / "matching_degree.png"
    boxes_path = folder / "boxes.png"
    with reporting() as (progress, notes):
        for name, seed in _TRAINING_RUNS.items():
            record_run(folder / name, seed, _TRAINING_SECONDS, progress)
        write_labels(folder / "labels.csv", _TRAINING_RUNS, _TRAINING_SECONDS)
        record_run(folder / "run3", _UNSEEN_SEED, seconds, progress)
        write_labels(folder / "check.csv", {"run3": _UNSEEN_SEED}, seconds)
        footage = gather_footage(labels=folder / "labels.csv")
        model = train_to_file(
            footage, "", TrainingSettings(), model_path, progress, notes.append
        ).model
    print(f"Trained {model_path}. Held out:")
    for name, held_out in zip(model.targets, model.provenance.held_out, strict=True):
        print(f"  {name}: {held_out_text(held_out)}")

    print(f"Playing the unseen run3 at {FPS} fps into the detector node...", flush=True)
    times, degrees, detected = play_live(folder / "run3", model_path, _announce)
    write_atomically(plot_path, png(degree_figure(times, degrees, detected, STANDARD_LIMIT)))
    write_atomically(boxes_path, png(boxes_figure(*snapshot(folder / "run3", seconds, model))))
    print(f"{len(times)} samples in {seconds:g} s. Saved {plot_path} and {boxes_path}")
    print(_NOTICE)


def _announce(time: float, is_up: bool) -> None:
    truth = " and ".join(Pool.targets(time)) or "no target"
    print(f"{time:6.2f} s  flag {'UP  ' if is_up else 'down'}  ({truth} in view)", flush=True)


def _claim(folder: Path) -> None:
    """Refuse a folder of someone else's, because the demo overwrites its own earlier files."""
    marker = folder / "SYNTHETIC.txt"
    if folder.exists() and any(folder.iterdir()) and not marker.exists():
        raise K2dnmfError(f"{folder} holds other files: give the demo a new folder with -o")
    write_atomically(marker, f"{_NOTICE}\nThe next `k2dnmf demo` replaces these files.\n".encode())
