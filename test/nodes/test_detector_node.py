import os
import signal
import sys
import time

import cv2
import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PointStamped
from rcl_interfaces.srv import DescribeParameters
from sensor_msgs.msg import Image
from std_msgs.msg import String

from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.nodes.camera_link import CameraLink
from k2dnmf_ros.nodes.rehearsal import detector_command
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
    vehicle.start(model_path, humble_executor=humble_executor)
    vehicle.ros.wait_until(vehicle.says(f"nothing publishes {vehicle.topic}"), "the diagnosis")
    jpeg = ros_message(compressed(target_frame()))
    for message, reliable in ((TARGET, True), (TARGET, False), (jpeg, True)):
        vehicle.start_camera(type(message), reliable)
        vehicle.show(message, vehicle.is_up)
        vehicle.stop_camera()
        lost = time.monotonic()
        vehicle.ros.wait_until(vehicle.is_down, "the flag to drop")
        assert time.monotonic() - lost < 1.5
    count = len(vehicle.values("detected"))
    vehicle.wait(2)
    assert len(vehicle.values("detected")) - count == pytest.approx(8, abs=1)
    assert not any(vehicle.values("valid")[-7:])


def test_what_it_cannot_hear_is_explained(vehicle, model_path):
    vehicle.start(model_path, reliability="reliable")
    vehicle.publisher = vehicle.ros.camera(vehicle.topic, reliable=False)
    vehicle.ros.wait_until(vehicle.says("set reliability to auto"), "the diagnosis")
    vehicle.stop_camera()
    vehicle.publisher = vehicle.ros.camera(vehicle.topic, String)
    vehicle.ros.wait_until(vehicle.says("carries std_msgs/msg/String"), "the diagnosis")


def test_sim_time_without_a_clock_at_any_speed(vehicle, model_path):
    vehicle.start(model_path, use_sim_time="true")
    vehicle.start_camera()
    for speed, frames in ((0.25, 12), (4, 48)):
        count = len(vehicle.values("matching_degree"))
        vehicle.play([TARGET] * frames, speed)
        vehicle.wait(0.1)
        assert len(vehicle.values("matching_degree")) - count == frames / 6
    assert len(vehicle.statuses()) >= 2
    vehicle.show(BACKGROUND, vehicle.is_down, stamped=False)
    assert vehicle.values("valid")[-1]


def test_bad_and_black_frames(vehicle, model_path):
    vehicle.start(model_path)
    vehicle.start_camera()
    short = ros_message(edited(raw(target_frame()), data=b"short"))
    black = ros_message(raw(np.zeros((48, 64, 3), np.uint8)))
    for message, words in ((short, "Cannot see: unusable frames"), (black, "is black")):
        vehicle.show(TARGET, vehicle.is_up)
        vehicle.show(message, vehicle.says(words))
        assert vehicle.is_down()
        assert not vehicle.values("valid")[-1]
    assert vehicle.log.count("Skipped a bad frame") == 1
    assert int({v.key: v.value for v in vehicle.statuses()[-1].values}["bad_frames"]) > 20


def test_only_the_newest_frame_waits(vehicle):
    received = []
    link = CameraLink(vehicle.ros.node, received.append)
    link.follow("auto", 0, 0)
    vehicle.callback(link.close)
    vehicle.topic = "/image"
    vehicle.start_camera()
    for height in range(1, 6):
        vehicle.publisher.publish(Image(height=height))
    time.sleep(0.5)  # The node is busy.
    vehicle.wait(0.3)
    assert [message.height for message in received] == [5]


def test_parameters_change_live(vehicle, model_path, opposite_model_path, tmp_path):
    vehicle.start(model_path, rate=4)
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
    vehicle.play([TARGET] * 12)
    assert vehicle.is_up()

    assert vehicle.set("model", str(opposite_model_path)).successful
    vehicle.show(TARGET, vehicle.is_down)
    vehicle.show(BACKGROUND, vehicle.is_up)
    assert all(
        vehicle.set(*pair).successful
        for pair in [("control_limit", 1), ("rate", 12), ("release_frames", 7)]
    )
    vehicle.wait(0.1)
    count = len(vehicle.values("control_limit"))
    vehicle.play([BACKGROUND] * 24)
    assert vehicle.values("control_limit")[count:] == [1.0] * 12
    assert vehicle.values("detected")[-12:] == [True] * 6 + [False] * 6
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
    for _ in range(10):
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
    vehicle.start(model_path)
    vehicle.listen(f"{vehicle.name}/debug_image", Image)
    vehicle.listen(f"{vehicle.name}/position", PointStamped)
    vehicle.start_camera()
    vehicle.show(BACKGROUND, lambda: vehicle.values("debug_image"))
    assert not vehicle.values("position")
    vehicle.show(TARGET, lambda: vehicle.values("position"))
    vehicle.wait(0.2)
    position, image = vehicle.values("position")[-1], vehicle.values("debug_image")[-1]
    assert (position.point.x, position.point.y) == model.position(target_frame())
    assert position.header == image.header
    assert position.header.stamp.sec >= 1_750_000_000
    assert (image.encoding, decode(image).pixels.shape) == ("bgr8", (340, 384, 3))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_exits_quietly_with_the_flag_down(vehicle, model_path, number):
    process = vehicle.start(model_path, frame_timeout=60)
    vehicle.start_camera()
    vehicle.show(TARGET, vehicle.is_up)
    while process.poll() is None:
        os.kill(process.pid, number)
        vehicle.wait(0.01)
    vehicle.ros.wait_until(vehicle.is_down, "the last word", patience=2)
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("parameter", "words"),
    [
        ("rate:=4", "model is required"),
        ("model:=gone.npz", "no model file gone.npz"),
        ("rate:=.nan", "rate must be"),
        ("control_limit:=80", "control_limit must be"),
        ("controllimit:=0.5", "did you mean control_limit"),
    ],
)
def test_a_bad_start_is_one_line_and_a_failure(vehicle, parameter, words):
    assert vehicle.run(detector_command("-p", parameter)).wait(30) == 1
    assert vehicle.log.count("\n") == 1
    assert words in vehicle.log
