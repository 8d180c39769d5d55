"""k2dnmf compare."""

from argparse import Namespace

from k2dnmf_ros.cli.arguments import COMPARISON_SETTINGS, given
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.comparison.compare import compare, headline
from k2dnmf_ros.comparison.protocol import RANDOM, TIME
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.reports.pages import figure_text
from k2dnmf_ros.settings import TrainingSettings


def run(arguments: Namespace) -> None:
    """Compare, and print each split's figures at the largest training size."""
    settings = TrainingSettings(**given(arguments, COMPARISON_SETTINGS))
    footage = gather_footage(arguments.target, arguments.background, arguments.labels)
    grid, folder = (arguments.sizes, arguments.repeats), arguments.output
    with reporting() as (progress, notes):
        rows = compare(footage, arguments.topic, *grid, settings, folder, progress, notes)
    for split in (RANDOM, TIME):
        table = headline(rows, split)
        print(f"{split.capitalize()} split, {table[0][0].training_frames} training frames:")
        for alone, mixed in table:
            alarms = figure_text(mixed.false_alarm_rate if mixed else None, ".1%")
            mark = "  (also trains on background)" if alone.trains_on_background else ""
            print(
                f"  {alone.method:15} targets {alone.accuracy:6.1%}  false alarms {alarms:>6}{mark}"
            )
    print(f"See {folder / 'report.html'}")
