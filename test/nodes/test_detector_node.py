import os
import signal
import sys
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PointStamped
from rcl_interfaces.msg import Parameter, ParameterValue
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.duration import Duration
from sensor_msgs.msg import Image
from std_msgs.msg import String

from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.nodes.camera_link import CameraLink
from k2dnmf_ros.nodes.outputs import Outputs
from k2dnmf_ros.nodes.rehearsal import detector_command
from k2dnmf_ros.settings import DetectorSettings
from support.frames import compressed, edited, raw, target_frame
from support.ros import BACKGROUND, TARGET, ros_message

both_executors = pytest.mark.parametrize("humble_executor", [False, True])


def test_a_bluerov_camera_works_with_default_settings(vehicle, model_path):
    vehicle.start(model_path)
    vehicle.start_camera(reliable=False)
    message = ros_message(raw(cv2.resize(target_frame(), (1920, 1080)), "8UC3"))
    vehicle.show(message, vehicle.is_up, stamped=False)
    vehicle.show(message, vehicle.says("stamps are zero"), stamped=False)
    assert vehicle.log.count("stamps are zero") == 1


def test_the_executable_uses_one_blas_and_opencv_thread(vehicle):
    program = """
from k2dnmf_ros.nodes.main import detector
detector()
import cv2, threadpoolctl
print("threads", cv2.getNumThreads(), {p["num_threads"] for p in threadpoolctl.threadpool_info()})
"""
    greedy = {"OPENBLAS_NUM_THREADS": "8", "OPENCV_FOR_THREADS_NUM": "8"}
    vehicle.run([sys.executable, "-c", program], env=os.environ | greedy).wait(30)
    assert "threads 1 {1}" in vehicle.log


@both_executors
def test_a_late_camera_that_restarts_with_other_qos_and_type(vehicle, model_path, humble_executor):
    vehicle.start(model_path, humble_executor=humble_executor, freeze_timeout=0)
    vehicle.ros.wait_until(vehicle.says(f"nothing publishes {vehicle.topic}"), "the diagnosis")
    jpeg = ros_message(compressed(target_frame()))
    for message, reliable in ((TARGET, True), (TARGET, False), (jpeg, True)):
        vehicle.start_camera(type(message), reliable)
        vehicle.show(message, vehicle.is_up)
        vehicle.stop_camera()
        vehicle.ros.wait_until(vehicle.is_down, "the flag to drop")
    vehicle.ros.wait_until(lambda: not any(vehicle.values("valid")[-3:]), "it to keep saying so")


def test_what_it_cannot_hear_is_explained(vehicle, model_path):
    vehicle.start(model_path, reliability="reliable")
    vehicle.publisher = vehicle.ros.camera(vehicle.topic, reliable=False)
    vehicle.ros.wait_until(vehicle.says("set reliability to auto"), "the diagnosis")
    vehicle.stop_camera()
    vehicle.publisher = vehicle.ros.camera(vehicle.topic, String)
    vehicle.ros.wait_until(vehicle.says("carries std_msgs/msg/String"), "the diagnosis")


def test_sim_time_without_a_clock(vehicle, model_path):
    vehicle.start(model_path, use_sim_time="true")
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)
    vehicle.show(BACKGROUND, vehicle.says("stamps are zero"), stamped=False)
    vehicle.show(
        BACKGROUND, lambda: vehicle.is_down() and vehicle.values("valid")[-1], stamped=False
    )


def test_sim_time_can_be_switched_on_while_it_runs(vehicle, model_path):
    def lag():
        values = (each for status in vehicle.statuses() for each in status.values)
        return [float(each.value) for each in values if each.key == "lag_s"][-1:]

    vehicle.start(model_path)
    vehicle.start_camera()
    vehicle.show(TARGET, lag)
    (by_the_calendar,) = lag()
    assert vehicle.set("use_sim_time", True).successful
    vehicle.show(TARGET, lambda: lag()[0] < by_the_calendar - 1e9)


def test_a_target_is_located_only_while_someone_listens(vehicle, model_path):
    patch = (
        "from k2dnmf_ros.classifiers.location.point import PointLocator as P; locate = P.locate\n"
        "P.locate = lambda *given: print('located', flush=True) or locate(*given)"
    )
    vehicle.start(model_path, patch=patch)
    vehicle.start_camera()
    vehicle.show(TARGET, lambda: sum(vehicle.values("detected")) >= 2)
    assert vehicle.log.count("located") == 1  # Loading a model tries it out.
    vehicle.listen(f"{vehicle.name}/position", PointStamped)
    vehicle.show(TARGET, lambda: vehicle.values("position"))
    assert vehicle.log.count("located") > 1


def test_a_frozen_camera_and_a_second_publisher(vehicle, model_path):
    vehicle.start(model_path, freeze_timeout=0.5)
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)
    vehicle.show(TARGET, vehicle.says("is frozen"), frozen=True)
    vehicle.ros.wait_until(lambda: vehicle.is_down() and not vehicle.values("valid")[-1], "false")
    vehicle.callback(vehicle.ros.node.destroy_publisher, vehicle.ros.camera(vehicle.topic))
    vehicle.show(TARGET, vehicle.says("has 2 publishers"))
    assert vehicle.statuses()[-1].name == "k2dnmf_detector: detector"


def test_valid_goes_out_before_the_flag():
    node, order = MagicMock(), []
    node.create_publisher.side_effect = lambda kind, topic, depth: MagicMock(
        publish=lambda message: order.append(topic), get_subscription_count=lambda: 0
    )
    outputs = Outputs(node)
    outputs.blind()
    outputs.sample(MagicMock(detected=False, blindness="", degree=0.1), 0.8)
    assert order[:4] == ["~/valid", "~/detected"] * 2


def test_unknown_parameters_are_named_and_harmless(vehicle, model_path):
    given = {"enable": "false", "frame_timeout_ms": 5, "diagnostic_updater.use_fqn": "true"}
    vehicle.start(model_path, use_sim_time="false", **given)
    vehicle.ros.wait_until(vehicle.statuses, "a status")
    assert vehicle.statuses()[-1].name == f"{vehicle.name}: detector"
    assert (
        "unknown parameters: enable (did you mean enabled?), "
        "frame_timeout_ms (did you mean frame_timeout?)\n"
    ) in vehicle.log


@both_executors
def test_no_parameter_value_ends_the_node(vehicle, model_path, tmp_path, humble_executor):
    vehicle.start(model_path, humble_executor=humble_executor)
    os.mkfifo(tmp_path / "pipe")
    paths = ["~models/gate.npz", "", "/", "/dev/zero", "x" * 5000, "%s{}", str(tmp_path / "pipe")]
    assert not any(vehicle.set("model", path).successful for path in paths)
    for name in DetectorSettings.specs():
        for value in (None, float("inf"), -(2**63), [1.0], [b"x"], ["a"]):
            assert not vehicle.set(name, value).successful
    # No such type exists, and rclpy raises before it answers.
    nonsense = Parameter(name="rate", value=ParameterValue(type=99))
    client = vehicle.client(SetParameters, "set_parameters")
    client.call_async(SetParameters.Request(parameters=[nonsense]))
    vehicle.ros.wait_until(lambda: "Ignored a request" in vehicle.log, "the refusal")
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)


def test_bad_and_black_frames(vehicle, model_path):
    vehicle.start(model_path)
    vehicle.start_camera()
    short = ros_message(edited(raw(target_frame()), data=b"short"))
    black = ros_message(raw(np.zeros((48, 64, 3), np.uint8)))
    for message, words in ((short, "Cannot see: unusable frames"), (black, "is black")):
        vehicle.show(TARGET, vehicle.is_up)
        vehicle.show(message, vehicle.says(words))
        vehicle.ros.wait_until(
            lambda: vehicle.is_down() and not vehicle.values("valid")[-1], "false"
        )
    assert vehicle.log.count("Skipped a bad frame") in (1, 2)
    assert int({v.key: v.value for v in vehicle.statuses()[-1].values}["bad_frames"]) > 2


def test_only_the_newest_frame_waits(vehicle):
    received = []
    link = CameraLink(vehicle.ros.node, received.append)
    link.follow("auto", 0, 0)
    vehicle.callback(link.close)
    vehicle.topic = "/image"
    vehicle.start_camera()
    for height in range(1, 6):
        vehicle.publisher.publish(Image(height=height))
    vehicle.publisher.wait_for_all_acked(
        Duration(seconds=5)
    )  # The node is busy until all have arrived.
    vehicle.ros.wait_until(lambda: received, "a frame")
    assert [message.height for message in received] == [5]


def test_parameters_change_live(vehicle, model_path, opposite_model_path, tmp_path):
    vehicle.start(model_path, rate=4, frame_timeout=60, freeze_timeout=0)
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)
    (tmp_path / "cut.npz").write_bytes(model_path.read_bytes()[:999])
    refused = {
        "rate": float("nan"),
        "confirm_frames": 0,
        "control_limit": "high",
        "reliability": "x",
    }
    for name, value in {**refused, "model": str(tmp_path / "cut.npz")}.items():
        result = vehicle.set(name, value)
        assert not result.successful
        assert name in result.reason
    vehicle.step(TARGET, 1)
    assert vehicle.is_up()

    assert vehicle.set("model", str(opposite_model_path)).successful
    vehicle.show(TARGET, vehicle.is_down)
    vehicle.show(BACKGROUND, vehicle.is_up)
    assert all(
        vehicle.set(*pair).successful
        for pair in [("control_limit", 1), ("rate", 12), ("release_frames", 7)]
    )
    count = len(vehicle.values("detected"))
    for _ in range(8):
        vehicle.step(BACKGROUND, 1 / 11)
    vehicle.ros.wait_until(vehicle.is_down, "the flag to drop")
    assert vehicle.values("control_limit")[-6:] == [1.0] * 6
    assert sum(vehicle.values("detected")[count:]) >= 6
    service = f"{vehicle.name}/describe_parameters"
    (rate,) = vehicle.ros.call(DescribeParameters, service, names=["rate"]).descriptors
    assert (rate.description, rate.floating_point_range[0].to_value) == ("Samples per second", 60)


@both_executors
def test_disabled_it_drops_the_flag_and_the_subscription(vehicle, model_path, humble_executor):
    vehicle.start(model_path, humble_executor=humble_executor)
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)
    assert vehicle.set("enabled", False).successful
    vehicle.show(TARGET, vehicle.says("Disabled"))
    vehicle.ros.wait_until(lambda: not vehicle.publisher.get_subscription_count(), "no subscriber")
    assert vehicle.is_down()
    # The subscription is destroyed while frames wait for it.
    for _ in range(4):
        for enabled in (False, True):
            vehicle.play([TARGET] * 10, speed=20)
            assert vehicle.set("enabled", enabled).successful
    vehicle.show(TARGET, vehicle.is_up)


def test_two_detectors_side_by_side(vehicle, model_path, opposite_model_path):
    vehicle.start(model_path)
    vehicle.start(opposite_model_path, name="other")
    vehicle.start_camera()
    other = f"{vehicle.namespace}/other/detected"
    vehicle.show(TARGET, lambda: vehicle.is_up() and not vehicle.ros.values(other)[-1])
    vehicle.show(BACKGROUND, lambda: vehicle.is_down() and vehicle.ros.values(other)[-1])


def test_the_debug_image_and_the_position(vehicle, model, model_path):
    vehicle.start(model_path, freeze_timeout=0)
    vehicle.listen(f"{vehicle.name}/debug_image", Image)
    vehicle.listen(f"{vehicle.name}/position", PointStamped)
    vehicle.start_camera()
    vehicle.show(BACKGROUND, lambda: vehicle.values("debug_image"))
    assert not vehicle.values("position")
    vehicle.show(TARGET, lambda: vehicle.values("position"), frozen=True)
    position = vehicle.values("position")[-1]
    vehicle.ros.wait_until(
        lambda: vehicle.values("debug_image")[-1].header == vehicle.values("position")[-1].header,
        "both",
    )
    image = vehicle.values("debug_image")[-1]
    found = position.point.x, position.point.y
    assert found == pytest.approx(model.position(target_frame()), abs=0.02)
    assert position.header.stamp.sec >= 1_750_000_000
    assert (image.encoding, decode(image).pixels.shape) == ("bgr8", (340, 384, 3))


@pytest.mark.parametrize(
    ("number", "stderr"),
    [(signal.SIGINT, ""), (signal.SIGTERM, "2>&-"), (signal.SIGHUP, "2> >(:)")],
    ids=["Ctrl-C", "stderr closed", "the session drops"],
)
def test_it_exits_quietly_with_the_flag_down(vehicle, model_path, number, stderr):
    wrap = ["env", "--default-signal=HUP", "bash", "-c", f'exec "$@" {stderr}', "-"]
    process = vehicle.start(model_path, wrap=wrap, frame_timeout=60)
    assert not vehicle.set("rate", -1).successful
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)
    while process.poll() is None:
        os.kill(process.pid, number)
        vehicle.wait(0.01)
    vehicle.ros.wait_until(vehicle.is_down, "the last word")
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("parameter", "words"),
    [
        ("rate:=4", "model is required"),
        ("model:=gone.npz", "no model file gone.npz"),
        ("model:=~models/gate.npz", "~models/gate.npz"),
        ("rate:=.nan", "rate must be"),
        ("controllimit:=0.5", "did you mean control_limit"),
    ],
)
def test_a_bad_start_is_one_line_and_a_failure(vehicle, parameter, words):
    assert vehicle.run(detector_command("-p", parameter)).wait(30) == 1
    assert vehicle.log.count("\n") == 1
    assert words in vehicle.log
