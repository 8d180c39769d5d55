"""k2dnmf train."""

from argparse import Namespace

from k2dnmf_ros.cli.arguments import given
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.description import describe
from k2dnmf_ros.training.train import train_to_file


def run(arguments: Namespace) -> None:
    """Train, and end with the held-out figures."""
    settings = TrainingSettings(**given(arguments, TrainingSettings.specs()))
    footage = gather_footage(arguments.target, arguments.background, arguments.labels)
    with reporting() as (progress, notes):
        fit = train_to_file(
            footage, arguments.topic, settings, arguments.output, progress, notes.append
        )
    print(f"Wrote {arguments.output}", *describe(fit.model), sep="\n")
