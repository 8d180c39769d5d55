"""k2dnmf inspect."""

from argparse import Namespace
from pathlib import Path

from k2dnmf_ros.cli.terminal import reporting
from k2dnmf_ros.errors import K2dnmfError, OutputError, RecordingError, explain
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.outputs import all_or_none, check_outputs
from k2dnmf_ros.recordings.bags.bag import is_bag
from k2dnmf_ros.recordings.opening import open_every_camera
from k2dnmf_ros.recordings.sheet import (
    MOST_THUMBNAILS,
    SHEET,
    contact_sheet,
    thumbnail_share,
    thumbnail_spacing,
)
from k2dnmf_ros.recordings.survey import Survey, survey
from k2dnmf_ros.training.description import describe


def run(arguments: Namespace) -> None:
    """Describe everything that can be read, and only then fail for what cannot."""
    if arguments.sheet:
        _check_sheet(arguments.sheet, arguments.recordings)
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
        with all_or_none([(arguments.sheet, SHEET)], arguments.recordings) as (file,):
            write_atomically(file, contact_sheet(surveys))
        print(f"Wrote {arguments.sheet}")
    elif arguments.sheet and not problems:
        problems.append("--sheet needs a recording: a model holds no pictures")
    if problems:
        raise K2dnmfError("\nk2dnmf: error: ".join(problems))


def _check_sheet(sheet: Path, recordings: list[Path]) -> None:
    if sheet.suffix.lower() != ".png":
        raise OutputError(f"--sheet writes a PNG file, so {sheet} must end in .png")
    if len(recordings) > MOST_THUMBNAILS:
        raise OutputError(
            f"a sheet shows at most {MOST_THUMBNAILS} recordings, not {len(recordings)}: "
            "name fewer, or the folder if they are its images"
        )
    check_outputs([(sheet, SHEET)], recordings)
    for path in recordings:
        if path.is_dir() and path.resolve() == sheet.resolve().parent and not is_bag(path):
            raise OutputError(f"{sheet} would become a frame of {path}: put it in another folder")


def _is_model(path: Path) -> bool:
    if not path.is_file():
        return path.suffix == ".npz" and not path.exists()
    with path.open("rb") as file:
        return path.suffix == ".npz" or file.read(4) == b"PK\3\4"


def _inspect(path: Path, arguments: Namespace) -> list[Survey]:
    with open_every_camera(path, arguments.topic) as cameras, reporting() as (progress, _):
        share = thumbnail_share(len(arguments.recordings), len(cameras))
        surveys = []
        for camera in cameras:
            if isinstance(camera, RecordingError):
                surveys.append(Survey(path, str(path), problem=str(camera)))
            else:
                spacing = arguments.sheet and thumbnail_spacing(camera, arguments.every, share)
                surveys.append(survey(camera, spacing, share, progress))
    usable = [each for each in surveys if not each.problem]
    if not usable:
        raise RecordingError("; ".join(each.problem for each in surveys))
    for each in surveys:
        print(each.problem or each.name, *each.lines, sep="\n  ")
    return usable
