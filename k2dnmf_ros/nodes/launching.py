"""What the three launch files share."""

import atexit
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import yaml
from launch import LaunchContext
from launch.actions import DeclareLaunchArgument
from launch_ros.actions import Node

from k2dnmf_ros.errors import K2dnmfError, SettingError

PACKAGE = "k2dnmf_ros"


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
        return _existing(name, self.text(name)) if self.text(name) else ""

    def model(self) -> str:
        """Return the model's path, or "" if it is left to the parameter file."""
        if not self.text("model") and not self.text("params_file"):
            raise SettingError("add model:=MODEL.npz, or a params_file that names the model")
        return self.path("model")

    def paths(self, name: str) -> list[str]:
        """Return one path, or several that were separated by commas, with or without brackets."""
        text = self.text(name)
        parts = [text] if Path(text).expanduser().exists() else text.strip("[] ").split(",")
        return [_existing(name, part.strip(" '\"")) for part in parts if part.strip()]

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


def _existing(name: str, text: str) -> str:
    path = Path(text).expanduser().absolute()
    if not path.exists():
        raise SettingError(f"{name}: there is no {path}")
    return str(path)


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
