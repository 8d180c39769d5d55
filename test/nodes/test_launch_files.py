"""The real `ros2 launch`. These run wherever launch_ros is installed."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

pytest.importorskip("launch_ros")

from std_msgs.msg import Bool

from support.frames import edited, raw, scenes, target_frame
from support.recordings import numbered, write_bag
from support.ros import TARGET

ROOT = Path(__file__).parents[2]
ROS2 = shutil.which("ros2")
PLOT = """
import json, sys, time, rclpy
from std_msgs.msg import Bool

def main():
    node, flags = rclpy.create_node("plot"), []
    known = [name + "/data" for name, _ in node.get_topic_names_and_types()]
    curves = [curve for curve in sys.argv[1:] if curve in known]
    json.dump(curves, open("{folder}/plot.json", "w"))
    node.create_subscription(Bool, curves[-1][:-5], lambda flag: flags.append(flag.data), 10)
    while True not in flags:
        rclpy.spin_once(node)
"""
"""Like rqt_plot, it keeps only the curves that its new node knows at once. A flag closes it."""
PLAYER = """
json.dump(sys.argv[1:], open("{folder}/play.json", "w"))
shutil.copy(sys.argv[sys.argv.index("--qos-profile-overrides-path") + 1], "{folder}/qos.yaml")
from support.player import play
play()
"""
PRINT_PARAMETERS = """
import rclpy
rclpy.init()
node = rclpy.create_node("any", automatically_declare_parameters_from_overrides=True)
print("target is", repr(node.get_parameter_or("target").value))
sys.exit(1)
"""
CURVES = ("matching_degree", "control_limit", "detected")


@pytest.fixture
def launch(vehicle, tmp_path):
    """Launch this checkout's nodes. The player and the plot are stand-ins."""
    prefix = tmp_path / "prefix"

    def program(path, body):
        (prefix / path).parent.mkdir(parents=True, exist_ok=True)
        (prefix / path).write_text(f"#!{sys.executable}\nimport json, shutil, sys, time\n{body}\n")
        (prefix / path).chmod(0o755)

    for node in ("detector", "trainer"):
        program(
            f"lib/k2dnmf_ros/{node}_node",
            f"from k2dnmf_ros.nodes.main import {node}\nsys.exit({node}())",
        )
    program("python/rqt_plot/__init__.py", "")
    program("python/rqt_plot/data_plot.py", "class DataPlot: restore_settings = None")
    program("python/rqt_plot/main.py", PLOT.format(folder=tmp_path))
    program("bin/ros2", PLAYER.format(folder=tmp_path))
    index = prefix / "share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    (index / "k2dnmf_ros").touch()
    python = f"{prefix / 'python'}:{ROOT}:{ROOT / 'test'}"
    paths = {"PATH": prefix / "bin", "AMENT_PREFIX_PATH": prefix, "PYTHONPATH": python}
    env = os.environ | {
        name: f"{path}:{os.environ.get(name, '')}".rstrip(":") for name, path in paths.items()
    }

    def run(file, **arguments):
        words = [f"{name}:={value}" for name, value in arguments.items()]
        return vehicle.run(
            [ROS2, "launch", ROOT / f"launch/{file}.launch.py", *words],
            env=env,
            stdin=subprocess.DEVNULL,
        )

    run.program, run.env = program, env
    return run


@pytest.mark.parametrize(("given", "limit"), [({}, 0.6), ({"control_limit": 0.7}, 0.7)])
def test_a_given_argument_beats_the_file_and_an_omitted_one_does_not(
    launch, vehicle, model_path, tmp_path, given, limit
):
    vehicle.name = f"{vehicle.namespace}/bow_detector"
    sections = {"/**": {"rate": 8}, vehicle.name: {"control_limit": 0.6, "model": str(model_path)}}
    params = {name: {"ros__parameters": values} for name, values in sections.items()}
    (tmp_path / "p.yaml").write_text(yaml.safe_dump(params, sort_keys=False))
    names = {"name": "bow_detector", "namespace": vehicle.namespace, "image_topic": vehicle.topic}
    process = launch("detector", params_file=tmp_path / "p.yaml", **names, **given)
    vehicle.ros.listen_to_detector(vehicle.name)
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)
    assert vehicle.values("control_limit")[-1] == limit
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0
    assert "rate=8.0" in vehicle.log


def test_a_missing_file_or_a_failed_node_fails_the_launch(launch, vehicle, model_path, tmp_path):
    (tmp_path / "cut.npz").write_bytes(b"PK")
    for arguments, words in (
        ({}, "add model:="),
        ({"model": tmp_path / "gone.npz"}, "model: there is no"),
        ({"model": model_path, "params_file": tmp_path / "gone.yaml"}, "params_file: there is no"),
        ({"model": tmp_path / "cut.npz"}, "cut short"),
    ):
        assert launch("detector", **arguments).wait(30) != 0
        assert words in vehicle.log


def test_respawn(launch, vehicle, model_path):
    launch("detector", model=model_path, respawn="true", params_file=ROOT / "config/detector.yaml")
    vehicle.ros.wait_until(lambda: "Watching" in vehicle.log, "the detector")
    os.kill(int(vehicle.log.split("started with pid [")[1].split("]")[0]), signal.SIGKILL)
    vehicle.ros.wait_until(lambda: vehicle.log.count("Watching") == 2, "its successor")


def test_training(launch, bags, model_path, tmp_path):
    output, config = tmp_path / "my modèl: 1.npz", ROOT / "config/trainer.yaml"
    given = {"target": f"{bags.target},{bags.target}", "output": output, "params_file": config}
    assert launch("train", **given).wait(60) != 0
    assert launch("train", **given, background=f"['{bags.background}']", seed=0).wait(120) == 0
    assert output.read_bytes() == model_path.read_bytes()


@pytest.mark.parametrize(
    ("file", "typed", "value"),
    [
        ("detector", None, None),
        ("detector", "y", "y"),
        ("replay", "1", "1"),
        ("train", "gate=run1,run2, red buoy=~/run3", ["gate=run1", "run2", "red buoy=~/run3"]),
        ("train", "1={folder}/a,b", ["1={folder}/a,b"]),
    ],
)
def test_a_target_reaches_the_node_as_typed(
    launch, vehicle, bags, model_path, tmp_path, file, typed, value
):
    (tmp_path / "a,b").mkdir()
    for node in ("detector", "trainer"):
        launch.program(f"lib/k2dnmf_ros/{node}_node", PRINT_PARAMETERS)
    target = {"target": typed.format(folder=tmp_path)} if typed else {}
    launch(file, model=model_path, bag=bags.target, plot=False, **target).wait(30)
    assert f"target is {value!r}".format(folder=tmp_path) in vehicle.log


def test_the_plot_waits_for_a_live_detector(launch, vehicle, model_path, tmp_path):
    process = launch("plot", namespace=vehicle.namespace.lstrip("/"))
    vehicle.ros.wait_until(lambda: "Looking for" in vehicle.log, "the plot")
    vehicle.start(model_path)
    vehicle.start_camera()
    vehicle.show(TARGET, lambda: process.poll() is not None)
    assert process.returncode == 0
    curves = json.loads((tmp_path / "plot.json").read_text())
    assert curves == [f"{vehicle.name}/{curve}/data" for curve in CURVES]


@pytest.mark.parametrize("plot", [True, False])
def test_replay_plays_the_camera_alone(launch, vehicle, model_path, tmp_path, plot):
    bag = write_bag(tmp_path / "run", scenes(True, count=8), fps=4)
    launch.env["RCUTILS_CONSOLE_OUTPUT_FORMAT"] = "{severity}"  # No log line can be waited for.
    assert launch("replay", bag=bag, model=model_path, playback_rate=2, plot=plot).wait(60) == 0
    played = " ".join(json.loads((tmp_path / "play.json").read_text()))
    assert played.startswith(
        f"bag play {bag} --topics /camera/image --remap /camera/image:=/replay/camera/image --"
    )
    assert all(words in played for words in ("--rate 2.0", "--clock", "--read-ahead-queue-size 30"))
    qos = yaml.safe_load((tmp_path / "qos.yaml").read_text())
    assert qos["/camera/image"]["reliability"] == "reliable"
    assert (tmp_path / "plot.json").exists() == plot


def test_replay_fails_without_one_camera_or_a_usable_frame(launch, vehicle, model_path, tmp_path):
    damaged = edited(raw(target_frame()), encoding="32FC1")
    bag = write_bag(tmp_path / "run", {"/bow": [damaged], "/down": numbered(2)})
    assert launch("replay", bag=bag, model=model_path).wait(30) != 0
    assert "image_topic:=/bow" in vehicle.log
    assert launch("replay", bag=bag, model=model_path, image_topic="/bow").wait(30) != 0
    assert "no usable frame on /replay/bow" in vehicle.log


def test_replay_plays_nothing_beside_a_live_detector(launch, vehicle, bags, model_path, tmp_path):
    live = vehicle.ros.node.create_publisher(Bool, "/k2dnmf_detector/detected", 1)
    vehicle.callback(vehicle.ros.node.destroy_publisher, live)
    assert launch("replay", bag=bags.target, model=model_path).wait(30) != 0
    assert "replay in another ROS_DOMAIN_ID" in vehicle.log
    assert not (tmp_path / "play.json").exists()
