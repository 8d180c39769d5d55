"""k2dnmf inspect."""

from argparse import Namespace
from pathlib import Path

from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.detection.model import Model
from k2dnmf_ros.errors import K2dnmfError, RecordingError, explain
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.recordings.opening import open_every_camera
from k2dnmf_ros.recordings.sheet import contact_sheet, thumbnail_spacing
from k2dnmf_ros.recordings.survey import Survey, survey
from k2dnmf_ros.training.description import describe


def run(arguments: Namespace) -> None:
    """Describe everything that can be read, and only then fail for what cannot."""
    if arguments.sheet and arguments.sheet.suffix.lower() != ".png":
        raise K2dnmfError(f"--sheet writes a PNG file, so {arguments.sheet} must end in .png")
    surveys, problems = [], []
    for path in arguments.recordings:
        try:
            if _is_model(path):
                print(path, *describe(Model.load(path)), sep="\n  ")
            else:
                surveys += _inspect(path, arguments)
        except (K2dnmfError, OSError) as error:
            problems.append(explain(error))
    if arguments.sheet and surveys:
        write_atomically(arguments.sheet, contact_sheet(surveys))
        print(f"Wrote {arguments.sheet}")
    elif arguments.sheet and not problems:
        problems.append("--sheet needs a recording: a model holds no pictures")
    if problems:
        raise K2dnmfError("\nk2dnmf: error: ".join(problems))


def _is_model(path: Path) -> bool:
    if not path.is_file():
        return path.suffix == ".npz" and not path.exists()
    with path.open("rb") as file:
        return path.suffix == ".npz" or file.read(4) == b"PK\3\4"


def _inspect(path: Path, arguments: Namespace) -> list[Survey]:
    with open_every_camera(path, arguments.topic) as cameras, reporting() as (progress, _):
        spacing = thumbnail_spacing(cameras[0].duration, arguments.every)
        surveys = [survey(each, spacing if arguments.sheet else None, progress) for each in cameras]
    usable = [each for each in surveys if not each.problem]
    if not usable:
        raise RecordingError("; ".join(each.problem for each in surveys))
    for each in surveys:
        print(each.problem or each.name, *each.lines, sep="\n  ")
    return usable
