import re
import subprocess
import sys

import cv2
import pytest

from k2dnmf_ros import Model
from support.props import showing

pytest.importorskip("rclpy")


def demo(folder):
    command = [sys.executable, "-m", "k2dnmf_ros", "demo", "--seconds", "10", "-o", folder]
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


def test_the_demo_raises_and_drops_the_flag_on_time(tmp_path):
    result = demo(tmp_path / "my demo")
    assert result.returncode == 0, result.stderr
    assert "synthetic" in result.stdout
    changes = re.findall(r"([\d.]+) s  flag (UP|down)", result.stdout)
    assert [state for _, state in changes] == ["UP", "down"]
    assert [float(time) for time, _ in changes] == pytest.approx([4.5, 8.5], abs=0.5)
    for picture in ("matching_degree.png", "boxes.png"):
        assert cv2.imread(str(tmp_path / "my demo" / picture)).std() > 0
    frame, boxes = showing("gate", "buoy")
    found = {
        each.target: each.box for each in Model.load(tmp_path / "my demo/model.npz").detect(frame)
    }
    assert found == {name: pytest.approx(box, abs=0.05) for name, box in boxes.items()}


def test_the_demo_keeps_out_of_other_files(tmp_path):
    (tmp_path / "run1").mkdir()
    assert "holds other files" in demo(tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["run1"]
