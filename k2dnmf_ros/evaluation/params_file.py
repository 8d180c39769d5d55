"""The detector's settings from a ROS 2 parameter file, read without ROS."""

import re
from pathlib import Path
from typing import Any

import yaml

from k2dnmf_ros.errors import SettingError, one_line
from k2dnmf_ros.evaluation.ros_yaml import RefusedByRosError, read_sections
from k2dnmf_ros.progress import Warn
from k2dnmf_ros.settings import DetectorSettings

_LARGEST_FILE = 1_000_000
_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")


def read_params_file(path: Path, node: str, warn: Warn) -> DetectorSettings:
    """Merge the sections that apply to `node`, in the file's order, as ROS does.

    Without a node's name, the file must configure at most one detector by name.
    """
    if path.stat().st_size > _LARGEST_FILE:
        raise SettingError(f"{path} is over {_LARGEST_FILE // 10**6} MB, so not a parameter file")
    try:
        found = read_sections(path.read_bytes())
    except RefusedByRosError as error:
        raise SettingError(f"{path} {error}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise SettingError(f"{path} is not valid YAML: {one_line(error)}") from error
    sections = [(f"/{name.removeprefix('/')}", values) for name, values in found.items()]
    if not sections:
        raise SettingError(f"{path} has no `ros__parameters` under a node's name or `/**`")

    node = f"/{node.strip('/')}" if node else _only_detector(path, sections)
    matching = [values for pattern, values in sections if _matches(pattern, node)]
    if not matching:
        raise SettingError(f"{path} has no parameters for {node}: name the node with --node")
    merged = {name: value for values in matching for name, value in values.items()}
    merged = {name: value for name, value in merged.items() if value is not None}
    try:
        settings = DetectorSettings.at_start(merged)
    except SettingError as error:
        raise SettingError(f"{path}: {error}") from error
    if ignored := settings.ignored(name for name in merged if not name.startswith(_ROS_OWN)):
        warn(f"{path}: {ignored}")
    return settings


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
