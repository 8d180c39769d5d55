"""Bearings, detections and the documented mission, through a real detector."""

import math
import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("rclpy")

import rclpy
from geometry_msgs.msg import PointStamped, Twist, Vector3Stamped
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from k2dnmf_ros.demo.pool import TARGETS, Pool
from k2dnmf_ros.demo.props import Pose, draw
from k2dnmf_ros.detection.calibration import CalibrationError
from k2dnmf_ros.detection.sample import Sighting
from k2dnmf_ros.detection.track import Place
from k2dnmf_ros.nodes.calibration_link import CalibrationLink
from support.bench import Bench
from support.frames import noisy, raw
from support.props import props_model, showing
from support.ros import ros_message

FOCAL = 250.0
INFO = CameraInfo(width=320, height=240, k=[FOCAL, 0.0, 159.5, 0.0, FOCAL, 119.5, 0.0, 0.0, 1.0])
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
MODEL = {"boxed": ("gate",)}


@pytest.fixture(scope="module")
def props_path(tmp_path_factory):
    """The gate has boxes, and the buoy has none."""
    path = tmp_path_factory.mktemp("props") / "model.npz"
    props_model(**MODEL).save(path)
    return path


def calibrate(vehicle, topic, qos=LATCHED, info=INFO):
    publisher = vehicle.ros.node.create_publisher(CameraInfo, topic, qos)
    vehicle.callback(vehicle.ros.node.destroy_publisher, publisher)
    publisher.publish(info)
    return publisher


def test_the_mission_in_the_docs_faces_the_gate_and_then_the_buoy(vehicle, props_path, tmp_path):
    page = (Path(__file__).parents[2] / "docs/steering.md").read_text()
    (tmp_path / "mission.py").write_text(re.search(r"(?s)```python\n(.*?)```", page)[1])
    vehicle.start(props_path, rate=12)
    vehicle.listen(f"{vehicle.namespace}/cmd_vel", Twist)
    calibrate(vehicle, f"{vehicle.namespace}/camera_info")
    vehicle.start_camera()
    remap = f"__ns:={vehicle.namespace}"
    mission = vehicle.run([sys.executable, tmp_path / "mission.py", "--ros-args", "-r", remap])

    # Angles are positive to the left. Each command turns the vehicle for 0.8 s.
    places, water, faced = {"gate": -0.2, "buoy": 0.35}, Pool(2).frame(1.0), {}
    for count in range(24 * 60):
        commands = vehicle.ros.values(f"{vehicle.namespace}/cmd_vel")
        heading, frame = 0.8 * sum(each.angular.z for each in commands), noisy(water, count)
        for name, angle in places.items():
            if abs(off := heading - angle) < 1:
                draw(
                    frame, TARGETS[name], Pose(np.array([160 + FOCAL * math.tan(off), 110]), 0, 50)
                )
            if f"Facing the {name}" in vehicle.log:
                faced.setdefault(name, heading)
        if len(faced) == 2 or mission.poll():
            break
        vehicle.play([ros_message(raw(frame))])
    assert list(faced) == ["gate", "buoy"], vehicle.log
    assert faced == pytest.approx(places, abs=math.radians(4))
    assert mission.wait(10) == 0


def test_bearings_need_a_calibration_and_follow_the_target(vehicle, props_path):
    vehicle.start(props_path, target="buoy", freeze_timeout=0)
    vehicle.listen(f"{vehicle.name}/bearing", Vector3Stamped)
    vehicle.listen(f"{vehicle.name}/position", PointStamped)
    vehicle.start_camera()
    frame, boxes = showing("gate", "buoy")
    message = ros_message(raw(frame))
    message.header.frame_id = "bow_optical"
    vehicle.show(message, vehicle.says(f"No bearing from {vehicle.namespace}/camera_info"))
    vehicle.show(message, lambda: vehicle.values("position"))
    assert not vehicle.values("bearing")
    assert "it knows 'gate', 'buoy'" in vehicle.set("target", 1).reason

    calibrate(vehicle, f"{vehicle.namespace}/camera_info")
    for name in ("buoy", "gate"):
        assert vehicle.set("target", name).successful
        count = len(vehicle.values("bearing"))
        vehicle.show(message, lambda count=count: len(vehicle.values("bearing")) > count + 1)
        left, top, right, bottom = boxes[name]
        ray = np.array([160 * (left + right - 1), 120 * (top + bottom - 1), FOCAL])
        bearing = vehicle.values("bearing")[-1]
        found = bearing.vector.x, bearing.vector.y, bearing.vector.z
        assert found == pytest.approx(ray / np.linalg.norm(ray), abs=0.04)
    assert bearing.header.frame_id == "bow_optical"
    assert vehicle.log.count("~/detections is off") == (find_spec("vision_msgs") is None)


def test_detections_hold_what_the_detector_finds_offline(vehicle, props_path):
    messages = pytest.importorskip("vision_msgs.msg")
    vehicle.start(props_path, frame_timeout=60, freeze_timeout=0)
    vehicle.listen(f"{vehicle.name}/detections", messages.Detection2DArray)
    vehicle.start_camera()
    vehicle.show(ros_message(raw(showing()[0])), lambda: vehicle.values("detections"))
    vehicle.wait(0.3)
    assert not vehicle.values("detections")[-1].detections

    bench = Bench(props_model(**MODEL))
    for index in range(4):
        fields = raw(noisy(showing("gate", "buoy")[0], index, sigma=8))
        vehicle.step(message := ros_message(fields), 0.5)
        gate, buoy = bench.feed(fields, 0.25).samples[-1].sightings

    def heard():
        return vehicle.values("detections")[-1]

    vehicle.ros.wait_until(lambda: heard().header == message.header, "the last detections")

    for detection, sighting in zip(heard().detections, (gate, buoy), strict=True):
        (result,), centre = detection.results, detection.bbox.center
        assert detection.header == message.header
        assert detection.id == result.hypothesis.class_id == sighting.target
        assert result.hypothesis.score == pytest.approx(sighting.degree)
        assert (centre.position.x / 320, centre.position.y / 240) == pytest.approx(
            sighting.position
        )
        turn = result.pose.pose.orientation
        assert 2 * math.atan2(turn.z, turn.w) == pytest.approx(sighting.axis or 0)
        assert (centre.theta, result.pose.covariance[35]) == (0, -(sighting.axis is None))
    left, top, right, bottom = gate.box
    sizes = [(each.bbox.size_x, each.bbox.size_y) for each in heard().detections]
    assert sizes == [pytest.approx((320 * (right - left), 240 * (bottom - top))), (0, 0)]


def test_a_detection_invents_neither_an_axis_nor_a_place():
    pytest.importorskip("vision_msgs.msg")
    from k2dnmf_ros.nodes.detections import detections_message

    places = Place((0.5, 0.25), detection=SimpleNamespace(axis=-0.6)), Place()
    sightings = [Sighting("门", 0.9, True, True, lambda place=place: place) for place in places]
    sample = SimpleNamespace(sightings=sightings, picture=SimpleNamespace(size=(640, 480)))
    known, unknown = detections_message(sample, INFO.header).detections
    turn = known.results[0].pose.pose.orientation
    assert 2 * math.atan2(turn.z, turn.w) == pytest.approx(-0.6)
    assert [each.results[0].pose.covariance[35] for each in (known, unknown)] == [0, -1]
    assert (known.bbox.center.position.x, known.bbox.center.position.y) == (320, 120)
    assert math.isnan(unknown.bbox.center.position.x)


@pytest.mark.parametrize(
    ("image", "topic", "remaps", "qos"),
    [
        ("/a/image_raw/compressed", "/a/camera_info", [], qos_profile_sensor_data),
        ("/b/compressed", "/b/camera_info", [], QoSProfile(depth=5)),
        ("/c/image_rect_color", "/lens", ["-r", "camera_info:=/lens"], LATCHED),
        ("/d/direct", "/lens2", ["-r", "/d/camera_info:=/lens2"], LATCHED),
    ],
)
def test_camera_info_is_found_at_any_qos(vehicle, image, topic, remaps, qos):
    node = rclpy.create_node(
        "link", context=vehicle.ros.node.context, cli_args=["--ros-args", *remaps]
    )
    vehicle.callback(node.destroy_node)
    vehicle.ros.node.executor.add_node(node)
    vehicle.callback(vehicle.ros.node.executor.remove_node, node)
    info = CameraInfo(width=320, height=240, k=INFO.k)
    info.p[[0, 5, 10]] = 100, 100, 1
    publisher, link = calibrate(vehicle, topic, qos, info), CalibrationLink(node, image)

    def focal_length():
        link.follow()
        if qos is not LATCHED:
            publisher.publish(info)
        with suppress(CalibrationError):
            return link.calibration((320, 240)).matrix[0, 0]

    vehicle.ros.wait_until(focal_length, "a calibration")
    assert focal_length() == (100 if "_rect" in image else FOCAL)
