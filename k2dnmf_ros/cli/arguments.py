"""The command line's grammar. It imports nothing heavy, so that --help is instant."""

import argparse
import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from k2dnmf_ros import __version__
from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.settings import DetectorSettings, Spec, TrainerInputs, TrainingSettings

FLAG_SETTINGS = (
    "rate",
    "control_limit",
    "confirm_frames",
    "release_frames",
    "frame_timeout",
    "freeze_timeout",
)
COMPARISON_SETTINGS = ("crop", "rate", "seed", "iterations")
_RECORDING = (
    "A RECORDING is a rosbag2 folder or storage file, a ROS 1 bag, a video, or a folder of images."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see {self.prog} --help)\n")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Parse a command line, whose recordings may stand before, between or after the options."""
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    cut = rest.index("--") if "--" in rest else len(rest)
    options, paths = [word for word in rest[:cut] if word[:1] == "-"], rest[:cut] + rest[cut + 1 :]
    if options or (paths and not (hasattr(arguments, "recordings") and all(paths))):
        parser.error(f"unrecognized arguments: {shlex.join(options or paths)}")
    if paths:
        arguments.recordings = [*arguments.recordings, *map(_path, paths)]
    return arguments


def build_parser() -> argparse.ArgumentParser:
    """Describe every verb."""
    parser = _Parser(prog="k2dnmf", description="Train and check underwater target detectors.")
    parser.add_argument("--version", action="version", version=f"k2dnmf {__version__}")
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="VERB")

    def verb(name: str, summary: str, epilog: str = _RECORDING) -> argparse.ArgumentParser:
        return verbs.add_parser(name, help=summary, description=summary, epilog=epilog)

    inspect = verb("inspect", "Describe recordings, or how a model was made")
    inspect.add_argument(
        "recordings", nargs="+", type=_path, metavar="RECORDING", help="or MODEL.npz"
    )
    inspect.add_argument("--topic", default="", help="Only this camera topic")
    inspect.add_argument("--sheet", type=_path, metavar="PNG", help="Draw time-stamped thumbnails")
    _add(inspect, "every", Spec(0.0, "Seconds between thumbnails; 0 to suit the length", (0, 3600)))

    label = verb("label", "Label recordings, train and review the model in the browser")
    label.add_argument("recordings", nargs="+", type=_path, metavar="RECORDING")
    label.add_argument(
        "--labels",
        type=_path,
        default=Path("labels.csv"),
        metavar="CSV",
        help="Labels file to edit or to begin (default: labels.csv)",
    )
    label.add_argument(
        "--model",
        type=_path,
        metavar="MODEL.npz",
        help="Model to show, and where Train writes (default: a new file beside the labels)",
    )
    label.add_argument("--topic", default="", help=TrainerInputs.specs()["topic"].description)
    _add(
        label,
        "port",
        Spec(0, "Port on 127.0.0.1; 0 for 8642, or any if it is taken", (0, 65535)),
        True,
    )
    label.add_argument("--no-browser", action="store_true", help="Only print the page's address")
    for name, spec in TrainingSettings.specs().items():
        _add(label, name, spec)

    train = verb("train", "Train a model, and measure it on held-out stretches of time")
    _add_footage(train, "MODEL.npz", "Model file to write")
    for name, spec in TrainingSettings.specs().items():
        _add(train, name, spec)

    evaluate = verb("evaluate", "Score recordings as the vehicle would, and write a report")
    evaluate.add_argument("model", type=_path, metavar="MODEL.npz")
    evaluate.add_argument(
        "recordings", nargs="*", type=_path, metavar="RECORDING", help="Unlabelled"
    )
    _add_footage(evaluate, "DIR", "Folder for report.html and its tables")
    evaluate.add_argument(
        "--video", type=_path, metavar="MP4", help="Write the footage with the results drawn on it"
    )
    evaluate.add_argument("--params-file", type=_path, metavar="YAML", help="The node's parameters")
    evaluate.add_argument("--node", default="", help="Which detector, if that file has several")
    for name in FLAG_SETTINGS:
        _add(evaluate, name, DetectorSettings.specs()[name])

    compare = verb("compare", "Run the paper's comparison of methods on your footage")
    _add_footage(compare, "DIR", "Folder for results.csv and report.html")
    compare.add_argument(
        "--sizes",
        nargs="+",
        type=_checked("sizes", Spec(0, "", (3, 1000))),
        default=[300, 600, 1000],
        metavar="N",
        help="Numbers of training frames, scaled down to the footage (default: 300 600 1000; "
        "the paper: 300 400 500 600 700 800 900 1000)",
    )
    _add(
        compare,
        "repeats",
        Spec(3, "Runs of each size; the paper has 10", (1, 100)),
        keep_default=True,
    )
    for name in COMPARISON_SETTINGS:
        _add(compare, name, TrainingSettings.specs()[name])

    demo = verb("demo", "Train on a synthetic pool trial and watch the real node detect", "")
    demo.add_argument(
        "-o",
        "--output",
        type=_path,
        default=Path("k2dnmf-demo"),
        metavar="DIR",
        help="Folder for the bags, the model and the pictures (default: k2dnmf-demo)",
    )
    _add(demo, "seconds", Spec(24.0, "Length of the live run", (8, 600)), keep_default=True)
    return parser


def as_options(message: str) -> str:
    """Spell the settings that a message names in backquotes as this command's options."""
    for name in (*TrainerInputs.specs(), *TrainingSettings.specs()):
        message = message.replace(f"`{name}`", _option(name))
    return message


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def given(arguments: argparse.Namespace, names: Any) -> dict[str, Any]:
    """Return those of the named settings that the user typed."""
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _add_footage(parser: argparse.ArgumentParser, output: str, output_help: str) -> None:
    specs = TrainerInputs.specs()
    for name in ("target", "background"):
        parser.add_argument(
            f"--{name}",
            nargs="+",
            action="append",  # A target's name holds to the end of its own list.
            default=[],
            metavar="[NAME=]RECORDING" if name == "target" else "RECORDING",
            help=specs[name].description,
        )
    parser.add_argument("--labels", type=_path, metavar="CSV", help=specs["labels"].description)
    parser.add_argument("--topic", default="", help=specs["topic"].description)
    parser.add_argument(
        "-o", "--output", required=True, type=_path, metavar=output, help=output_help
    )


def _add(
    parser: argparse.ArgumentParser, name: str, spec: Spec, keep_default: bool = False
) -> None:
    options: dict[str, Any] = {
        "default": spec.default if keep_default else None,
        "help": spec.description,
    }
    if isinstance(spec.default, bool):
        options["action"] = "store_true"
    elif isinstance(spec.default, tuple):
        options |= {"nargs": 4, "type": float, "metavar": ("LEFT", "TOP", "RIGHT", "BOTTOM")}
    else:
        options |= (
            {"choices": spec.choices}
            if spec.choices
            else {"type": _checked(name, spec), "metavar": "N"}
        )
        options["help"] += f" (default: {spec.default})" if spec.default else ""
    parser.add_argument(_option(name), **options)


def _checked(name: str, spec: Spec) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        try:
            return spec.check(name, float(text))
        except SettingError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return number


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(os.path.expanduser(text))
