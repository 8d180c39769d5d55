import csv
import shutil
import signal
import sys

import numpy as np
import pytest

pytest.importorskip("rclpy")

from support.frames import raw, scenes
from support.recordings import write_bag
from support.ros import ros_message

START = "import sys; from k2dnmf_ros.nodes.main import trainer; sys.exit(trainer())"


def trainer(vehicle, **parameters):
    words = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    return vehicle.run([sys.executable, "-c", START, "--ros-args", *words])


def test_from_bags_through_both_nodes_to_the_offline_degrees(
    vehicle, k2dnmf, bags, model_path, tmp_path
):
    output = tmp_path / "m.npz"
    process = trainer(vehicle, target=f"[{bags.target}]", background=bags.background, output=output)
    assert process.wait(120) == 0
    assert "Describing the frames: 100%" in vehicle.log
    assert "Held out: hit rate" in vehicle.log
    assert "Verdict on target" in vehicle.log
    assert output.read_bytes() == model_path.read_bytes()

    # Every frame differs, so a sample one frame off would show.
    frames = [
        np.roll(f, shift, 1)
        for side in (0, 1)
        for f in scenes(side, 5, 24)[:8]
        for shift in range(6)
    ]
    k2dnmf("evaluate", output, write_bag(tmp_path / "run", frames), "-o", tmp_path)
    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    vehicle.start(output)
    vehicle.start_camera()
    vehicle.play([ros_message(raw(frame)) for frame in frames])
    assert len(rows) == 16
    expected = [float(row["matching_degree"]) for row in rows]
    assert vehicle.values("matching_degree") == pytest.approx(expected, abs=1e-4)
    assert vehicle.values("detected")[-16:] == [row["detected"] == "1" for row in rows]
    assert vehicle.is_up()


def test_failure_is_one_line_and_non_zero(vehicle, bags, tmp_path):
    assert trainer(vehicle, target=bags.target, output=tmp_path / "m.npz").wait(60) == 1
    assert vehicle.log.count("\n") == 1
    assert "no background footage" in vehicle.log


def test_a_target_that_does_not_separate_still_gets_its_findings(vehicle, bags, tmp_path):
    twin = shutil.copytree(bags.target, tmp_path / "twin")
    quick = {"landmarks": 96, "column_rank": 64, "iterations": 20}
    given = {"target": bags.target, "background": twin, "output": tmp_path / "m.npz"}
    assert trainer(vehicle, **given, **quick).wait(120) == 1
    for words in ("Verdict on target: failed", "The model disputes", "do not separate"):
        assert words in vehicle.log


def test_an_interrupt_leaves_the_earlier_model(vehicle, bags, model_path, tmp_path):
    (tmp_path / "m.npz").write_bytes(model_path.read_bytes())
    process = trainer(
        vehicle, target=bags.target, target_only="true", iterations=5000, output=tmp_path / "m.npz"
    )
    vehicle.ros.wait_until(lambda: "Learning" in vehicle.log, "training to start")
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert (tmp_path / "m.npz").read_bytes() == model_path.read_bytes()
