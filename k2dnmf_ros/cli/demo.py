"""k2dnmf demo."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.demo.live import play_live
from k2dnmf_ros.demo.pool import Pool
from k2dnmf_ros.demo.trial import FPS, record_run, write_labels
from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.evaluation.plots import degree_over_time
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.recordings.labels import BACKGROUND, TARGET
from k2dnmf_ros.reports.figures import png
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.description import held_out_text
from k2dnmf_ros.training.train import train_to_file

_NOTICE = "This footage is synthetic: it shows that the parts work, not how well they detect."
_TRAINING_RUNS, _TRAINING_SECONDS = ("run1", "run2"), 48


def run(arguments: Namespace) -> None:
    """Render, record, train, and play an unseen run into the real node."""
    folder, seconds = arguments.output, arguments.seconds
    _claim(folder)
    print(_NOTICE, flush=True)
    model_path, plot_path = folder / "model.npz", folder / "matching_degree.png"
    with reporting() as (progress, notes):
        for seed, name in enumerate(_TRAINING_RUNS):
            record_run(folder / name, seed, _TRAINING_SECONDS, progress)
        write_labels(folder / "labels.csv", _TRAINING_RUNS, _TRAINING_SECONDS)
        record_run(folder / "run3", len(_TRAINING_RUNS), seconds, progress)
        write_labels(folder / "check.csv", ["run3"], seconds)
        footage = gather_footage(labels=folder / "labels.csv")
        model = train_to_file(
            footage, "", TrainingSettings(), model_path, progress, notes.append
        ).model
    print(f"Trained {model_path}. Held out: {held_out_text(model.provenance.held_out[0])}")

    print(f"Playing the unseen run3 at {FPS} fps into the detector node...", flush=True)
    times, degrees, detected = play_live(folder / "run3", model_path, _announce)
    labels = np.array([TARGET if Pool.shows_target(time) else BACKGROUND for time in times])
    plot = degree_over_time(times, degrees, labels, detected, STANDARD_LIMIT)
    plot.text(0.985, 0.02, "synthetic footage", ha="right", style="italic")
    write_atomically(plot_path, png(plot))
    print(f"{len(times)} samples in {seconds:g} s. Saved {plot_path}", _NOTICE, sep="\n")


def _announce(time: float, is_up: bool) -> None:
    truth = "a target" if Pool.shows_target(time) else "no target"
    print(f"{time:6.2f} s  flag {'UP  ' if is_up else 'down'}  ({truth} in view)", flush=True)


def _claim(folder: Path) -> None:
    """Refuse a folder of someone else's, because the demo overwrites its own earlier files."""
    marker = folder / "SYNTHETIC.txt"
    if folder.exists() and any(folder.iterdir()) and not marker.exists():
        raise K2dnmfError(f"{folder} holds other files: give the demo a new folder with -o")
    write_atomically(marker, f"{_NOTICE}\nThe next `k2dnmf demo` replaces these files.\n".encode())
