"""k2dnmf evaluate."""

from argparse import Namespace

from k2dnmf_ros.cli.arguments import FLAG_SETTINGS, given
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.evaluation.evaluate import evaluate
from k2dnmf_ros.evaluation.params_file import read_params_file
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.reports.pages import figure_text
from k2dnmf_ros.settings import DetectorSettings


def run(arguments: Namespace) -> None:
    """Evaluate, and print the headline figures. A typed setting beats the parameter file."""
    settings = DetectorSettings()
    if arguments.params_file:
        settings = read_params_file(arguments.params_file, arguments.node)
    settings = settings.changed(given(arguments, FLAG_SETTINGS) | {"model": str(arguments.model)})
    model = Model.load(arguments.model)
    footage = gather_footage(
        arguments.target, arguments.background, arguments.labels, arguments.recordings
    )
    folder = arguments.output
    files = list(filter(None, [arguments.model, arguments.labels, arguments.params_file]))
    with reporting() as (progress, notes):
        summary = evaluate(
            model, footage, arguments.topic, settings, folder, progress, notes, files
        )

    print(f"Scored {summary.samples} samples: see {folder / 'report.html'}")
    if summary.target_samples:
        print(
            f"Passes found: {summary.passes_found} of {len(summary.passes)}; "
            f"hit rate {summary.hit_rate:.1%} of {summary.target_samples} target samples"
        )
    if summary.background_samples:
        print(
            f"False alarms: {summary.false_alarms} in {summary.background_minutes:.1f} min; "
            f"false-alarm rate {summary.false_alarm_rate:.1%} of "
            f"{summary.background_samples} background samples"
        )
    if summary.auc is not None:
        colour = figure_text(summary.mean_colour_auc, ".3f")
        print(f"AUC {summary.auc:.3f}; mean colour alone {colour}")
