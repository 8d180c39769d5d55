"""The command that installs a missing package into this Python, and harms no ROS install."""

import os
import shlex
import sys
import sysconfig
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

_FROM_APT = {
    "cv2": ("python3-opencv", "opencv-python-headless<5"),
    "flask": ("python3-flask", "flask"),
    "jinja2": ("python3-jinja2", "jinja2"),
    "matplotlib": ("python3-matplotlib", "matplotlib"),
    "numpy": ("python3-numpy", "numpy"),
    "PIL": ("python3-pil", "pillow"),
    "scipy": ("python3-scipy", "scipy"),
    "tqdm": ("python3-tqdm", "tqdm"),
    "yaml": ("python3-yaml", "pyyaml"),
}
"""By module: its name in apt and in pip."""
ONLY_FROM_PIP = ["rosbags", "mcap", "av", "apsw", "zstandard"]
"""Named together, so that one command does for all recordings."""
_ONLY_FROM_ROS = ["rqt_plot", "vision_msgs"]
"""The `ros` extra cannot have these."""


def how_to_install(module: str) -> str:
    """Say what to run to get a top-level module."""
    distro = os.environ.get("ROS_DISTRO")
    from_ros = f"run sudo apt install ros-{distro or '$ROS_DISTRO'}-{module.replace('_', '-')}"
    if module in _ONLY_FROM_ROS:
        return from_ros
    if module in {"rclpy", "cv_bridge", "rcl_interfaces"} or module.endswith("_msgs"):
        if _is_system_python() and distro:
            return from_ros
        return (
            "source ROS 2 or, in a virtual environment on a laptop without it, run "
            'pip install ".[ros]" in the k2dnmf_ros checkout'
        )
    if module in _FROM_APT and _is_system_python():
        return f"run sudo apt install {_FROM_APT[module][0]}"
    packages = [_FROM_APT[module][1]] if module in _FROM_APT else [module]
    command = [sys.executable, "-m", "pip", "install"]
    command += ONLY_FROM_PIP if module in ONLY_FROM_PIP else packages
    # ROS's cv_bridge and OpenCV are built for the numpy that is there, so pip must leave it be.
    command += [f"numpy=={each.version}" for each in metadata.distributions(name="numpy")][:1]
    if not _is_system_python():
        return f"run {shlex.join(command)}"
    command.append("--user")
    if Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED").exists():
        command.append("--break-system-packages")  # Jazzy's pip wants this even for --user.
    first = "" if find_spec("pip") else "sudo apt install python3-pip && "
    return f"run {first}{shlex.join(command)}"


def _is_system_python() -> bool:
    return sys.prefix == "/usr"
