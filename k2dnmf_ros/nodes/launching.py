"""What the launch files share."""

import atexit
import os
import sys
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import yaml
from launch import LaunchContext
from launch.actions import DeclareLaunchArgument, ExecuteProcess, Shutdown
from launch_ros.actions import Node

from k2dnmf_ros.errors import K2dnmfError, SettingError
from k2dnmf_ros.installing import how_to_install

PACKAGE = "k2dnmf_ros"
DETECTOR = "k2dnmf_detector"


def declare(name: str, description: str, default: str | None = "") -> DeclareLaunchArgument:
    """Declare an argument. Empty stands for omitted; one with no default is required."""
    return DeclareLaunchArgument(name, default_value=default, description=description)


class Arguments:
    """The launch arguments as typed, checked as they are asked for."""

    def __init__(self, context: LaunchContext) -> None:
        self._values = dict(context.launch_configurations)

    def text(self, name: str) -> str:
        """Return the argument, or "" if it was omitted."""
        return str(self._values.get(name, ""))

    def path(self, name: str) -> str:
        """Return the absolute path of a file or folder that must exist, or ""."""
        if not self.text(name):
            return ""
        path = Path(os.path.expanduser(self.text(name))).absolute()
        if not path.exists():
            raise SettingError(f"{name}: there is no {path}")
        return str(path)

    def model(self) -> str:
        """Return the model's path, or "" if it is left to the parameter file."""
        if not self.text("model") and not self.text("params_file"):
            raise SettingError("add model:=MODEL.npz, or a params_file that names the model")
        return self.path("model")

    def recordings(self, name: str) -> list[str]:
        """Split `[NAME=]RECORDING,...`, with or without brackets. The trainer looks for each."""
        text = self.text(name)
        if any(os.path.exists(os.path.expanduser(each)) for each in (text, text.partition("=")[2])):
            return [text]
        is_bracketed = text.strip().startswith("[") and text.strip().endswith("]")
        parts = (text.strip()[1:-1] if is_bracketed else text).split(",")
        return [part.strip(" '\"") for part in parts if part.strip()]

    def number(self, name: str) -> float | None:
        """Return a number, or None if it was omitted."""
        try:
            return float(self.text(name)) if self.text(name) else None
        except ValueError as error:
            raise SettingError(f"{name} must be a number, not {self.text(name)!r}") from error

    def switch(self, name: str) -> bool | None:
        """Return true or false, or None if it was omitted."""
        states = {"": None, "true": True, "1": True, "false": False, "0": False}
        if self.text(name).lower() not in states:
            raise SettingError(f"{name} must be true or false, not {self.text(name)!r}")
        return states[self.text(name).lower()]


class _QuotingDumper(yaml.SafeDumper):
    """ROS would read a bare name such as `y` or `1e3` as a truth value or a number."""


_QuotingDumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)


def scratch_yaml(content: Mapping[str, Any]) -> str:
    """Write a YAML file that lasts as long as the launch."""
    with NamedTemporaryFile("wb", prefix="k2dnmf-", suffix=".yaml", delete=False) as file:
        yaml.dump(content, file, _QuotingDumper, encoding="utf-8", allow_unicode=True)
    atexit.register(Path(file.name).unlink, missing_ok=True)
    return file.name


def must_succeed(what: str, *then: Any) -> Callable[[Any, LaunchContext], list[Any]]:
    """Return an `on_exit` that fails the launch if its process failed, or else goes on."""

    def on_exit(event: Any, context: LaunchContext) -> list[Any]:
        if event.returncode and not context.is_shutdown:
            raise K2dnmfError(f"{what} failed with exit code {event.returncode}")
        return list(then)

    return on_exit


def declare_target() -> DeclareLaunchArgument:
    """Declare the detector's `target`."""
    return declare("target", "The target to follow; by default, whichever scores highest")


def our_program(module: str, words: list[str], *then: Any) -> ExecuteProcess:
    """Describe a run of one of this package's modules, which must succeed."""
    return ExecuteProcess(
        cmd=[sys.executable, "-m", f"{PACKAGE}.nodes.{module}", *words],
        name=module,
        output="screen",
        on_exit=must_succeed(f"the {module}", *then),
    )


def plot_of(detector: str, otherwise: str = "") -> ExecuteProcess:
    """Describe the plot of a detector, given by its full name. Closing it ends the launch."""
    if not find_spec("rqt_plot"):
        raise K2dnmfError(f"rqt_plot is missing: {how_to_install('rqt_plot')}{otherwise}")
    return our_program("plot", [detector], Shutdown(reason="the plot was closed"))


def our_node(
    executable: str, name: str, params_file: str, given: Mapping[str, Any], **options: Any
) -> Node:
    """Describe a node whose given arguments, and only those, beat its parameter file."""
    files = [params_file] if params_file else []
    overrides = {key: value for key, value in given.items() if value not in (None, "", [])}
    if overrides:
        # ROS merges sections of the same name, then applies them in order of first appearance.
        # Under `/**` or the node's own name, ours could be merged into one that a later section
        # of the user's file overrides. This spelling is a section of its own, and so the last.
        files.append(scratch_yaml({"/**/*": {"ros__parameters": overrides}}))
    options.setdefault("on_exit", must_succeed(executable))
    return Node(
        package=PACKAGE,
        executable=executable,
        name=name,
        parameters=files,
        output="screen",
        **options,
    )
