"""k2dnmf train."""

from argparse import Namespace

from k2dnmf_ros.cli.arguments import given
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.checks import SeparationError
from k2dnmf_ros.training.findings import findings
from k2dnmf_ros.training.train import train_to_file


def run(arguments: Namespace) -> None:
    """Train, and end with what training found, even if it failed."""
    settings = TrainingSettings(**given(arguments, TrainingSettings.specs()))
    footage = gather_footage(arguments.target, arguments.background, arguments.labels)
    names = [each.path for each in footage]
    try:
        with reporting() as (progress, notes):
            fit = train_to_file(
                footage, arguments.topic, settings, arguments.output, progress, notes.append
            )
    except SeparationError as error:
        print(*findings(error.fit, names), sep="\n", flush=True)
        raise
    print(f"Wrote {arguments.output}", *findings(fit, names), sep="\n")
