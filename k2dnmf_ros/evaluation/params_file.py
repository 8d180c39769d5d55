"""The detector's settings from a ROS 2 parameter file, read without ROS."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from k2dnmf_ros.errors import SettingError, one_line
from k2dnmf_ros.settings import DetectorSettings

_LARGEST_FILE = 1_000_000
_DEEPEST_NAMESPACE = 8


def read_params_file(path: Path, node: str = "") -> DetectorSettings:
    """Merge the sections that apply to `node`, in the file's order, as ROS does.

    Without a node's name, the file must configure at most one detector by name.
    """
    if path.stat().st_size > _LARGEST_FILE:
        raise SettingError(f"{path} is over {_LARGEST_FILE // 10**6} MB, so not a parameter file")
    try:
        sections = list(_sections(yaml.safe_load(path.read_bytes()), "", _DEEPEST_NAMESPACE))
    except (yaml.YAMLError, RecursionError) as error:
        raise SettingError(f"{path} is not valid YAML: {one_line(error)}") from error
    if not sections:
        raise SettingError(f"{path} has no `ros__parameters` under a node's name or `/**`")

    specs = DetectorSettings.specs()
    node = f"/{node.strip('/')}" if node else _only_detector(path, sections)
    matching = [values for pattern, values in sections if _matches(pattern, node)]
    if not matching:
        raise SettingError(f"{path} has no parameters for {node}: name the node with --node")
    merged = {name: value for values in matching for name, value in values.items()}
    for name, value in merged.items():
        if name in specs and specs[name].limits and isinstance(value, str):
            with suppress(ValueError):  # ROS reads 8e-1 as a number; PyYAML does not.
                merged[name] = float(value)
    try:
        return DetectorSettings().changed(merged)
    except SettingError as error:
        raise SettingError(f"{path}: {error}") from error


def _sections(tree: Any, name: str, depth: int) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, value in tree.items() if isinstance(tree, dict) and depth else ():
        if key == "ros__parameters" and name:
            yield name, value if isinstance(value, dict) else {}
        else:
            yield from _sections(value, f"{name}/{str(key).strip('/')}", depth - 1)


def _only_detector(path: Path, sections: list[tuple[str, dict[str, Any]]]) -> str:
    # Other nodes in a vehicle's file may well have a `rate` or an `enabled` of their own.
    telling = {"control_limit", "confirm_frames", "release_frames", "frame_timeout"}
    names = {
        name
        for name, values in sections
        if not name.endswith("*")
        and (
            "k2dnmf_detector" in name
            or telling & values.keys()
            or ".npz" in str(values.get("model"))
        )
    }
    if len(names) > 1:
        flags = " or ".join(f"--node {name}" for name in sorted(names))
        raise SettingError(f"{path} configures several detectors: add {flags}")
    return names.pop() if names else "/k2dnmf_detector"


def _matches(pattern: str, node: str) -> bool:
    wildcards = {"**": "(/[^/]+)*", "*": "/[^/]+"}
    parts = (wildcards.get(part, f"/{re.escape(part)}") for part in pattern.split("/")[1:])
    return re.fullmatch("".join(parts), node) is not None
