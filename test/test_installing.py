import shlex
import sys

import numpy as np
import pytest

from k2dnmf_ros.errors import explain


def advice(module):
    return explain(ModuleNotFoundError(name=module))


@pytest.mark.parametrize(("module", "package"), [("av.codec", "av"), ("PIL", "pillow")])
def test_in_a_virtual_environment_its_own_pip_installs_it(monkeypatch, module, package):
    monkeypatch.setattr(sys, "prefix", "/home/diver/venv")
    command = shlex.split(advice(module).partition(": run ")[2])
    assert command[:4] == [sys.executable, "-m", "pip", "install"]
    assert {package, f"numpy=={np.__version__}"} <= set(command)
    assert "--user" not in command


@pytest.mark.parametrize("distro", ["humble", "jazzy"])
def test_on_a_ros_install_apt_comes_first_and_numpy_stays(monkeypatch, tmp_path, distro):
    monkeypatch.setattr(sys, "prefix", "/usr")
    monkeypatch.setenv("ROS_DISTRO", distro)
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(tmp_path))
    if distro == "jazzy":
        (tmp_path / "EXTERNALLY-MANAGED").touch()
    assert advice("cv2").endswith("sudo apt install python3-opencv")
    assert advice("vision_msgs").endswith(f"sudo apt install ros-{distro}-vision-msgs")
    assert f"numpy=={np.__version__} --user" in advice("rosbags")
    assert ("--break-system-packages" in advice("rosbags")) == (distro == "jazzy")
