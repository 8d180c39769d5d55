"""k2dnmf evaluate."""

from argparse import Namespace

from k2dnmf_ros.cli.arguments import FLAG_SETTINGS, given
from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.evaluation.evaluate import evaluate
from k2dnmf_ros.evaluation.headlines import headlines
from k2dnmf_ros.evaluation.params_file import read_params_file
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.settings import DetectorSettings


def run(arguments: Namespace) -> None:
    """Evaluate, and print the headlines. A typed setting beats the parameter file."""
    typed = given(arguments, FLAG_SETTINGS) | {"model": str(arguments.model)}
    with reporting() as (progress, notes):
        settings = DetectorSettings()
        if arguments.params_file:
            settings = read_params_file(arguments.params_file, arguments.node, notes.append)
        model = Model.load(arguments.model)
        listed = arguments.target, arguments.background, arguments.labels, arguments.recordings
        results = evaluate(
            model,
            gather_footage(*listed, held_out=True, known=model.targets),
            arguments.topic,
            settings.changed(typed),
            progress,
            notes,
            folder=arguments.output,
            video=arguments.video,
            other_inputs=[
                *filter(None, [arguments.model, arguments.labels, arguments.params_file])
            ],
        )
    see = " and ".join(map(str, filter(None, [arguments.output / "report.html", arguments.video])))
    print(f"Scored {results.samples} samples: see {see}", *headlines(results), sep="\n")
