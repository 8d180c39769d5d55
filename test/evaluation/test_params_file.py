import json
import os
import subprocess
import sys

import pytest

from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.evaluation.params_file import read_params_file
from k2dnmf_ros.settings import DetectorSettings

TWO = """
/**: {ros__parameters: {rate: 2}}
auv:
  bow: {ros__parameters: {control_limit: 0.6}}
/auv/down: {ros__parameters: {control_limit: 0.7}}
"""


@pytest.fixture
def read(tmp_path):
    def run(text, node=""):
        (tmp_path / "p.yaml").write_bytes(text.encode())
        return read_params_file(tmp_path / "p.yaml", node, print)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff/**:\r\n  ros__parameters:\r\n    rate: 2\r\n    control_limit: 6e-1\r\n",
        "k2dnmf_detector: {ros__parameters: {rate: 2.0, control_limit: 0.6, mode: dive}}",
        "/auv/bow: {ros__parameters: {rate: 2, control_limit: 0.6}}\n"
        "imu: {ros__parameters: {rate: 200}}",
    ],
)
def test_the_detectors_section_is_found(read, text):
    assert (read(text).rate, read(text).control_limit) == (2, 0.6)


def test_of_several_detectors_one_must_be_named(read):
    with pytest.raises(SettingError, match="--node /auv/bow or --node /auv/down"):
        read(TWO)
    assert (read(TWO, "auv/down").rate, read(TWO, "auv/down").control_limit) == (2, 0.7)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rate: 2", "ros__parameters"),
        ("/**:\n\tros__parameters: {}", "not valid YAML"),
        ("imu: {ros__parameters: {rate: 9}}", "--node"),
        ("/**: {ros__parameters: {rate: .nan}}", "rate must be"),
        ("/**:\n  ros__parameters:\n    control_limit: 0,6", "control_limit must be"),
        ("/**: {ros__parameters: {control_limt: 0.6}}", "did you mean control_limit"),
    ],
)
def test_a_bad_file_says_why(read, text, words):
    with pytest.raises(SettingError, match=words):
        read(text)


def section(*lines, name="/**"):
    return f"{name}:\n  ros__parameters:\n" + "".join(f"    {line}\n" for line in lines)


TAKEN = [
    (section("control_limit: 0.95") + section("rate: 2"), {"control_limit": 0.95, "rate": 2}),
    (
        section("rate: 1") + section("rate: 2", name="k2dnmf_detector") + section("rate: 3"),
        {"rate": 2},
    ),
    (section("rate: 1") + "---\n" + section("rate: 3"), {"rate": 3}),
    (section("rate: 1", "rate: 3.0"), {"rate": 1}),
    (section("enabled: n"), {"enabled": False}),
    (section("confirm_frames: 010", "rate: 09"), {"confirm_frames": 8, "rate": 9}),
    (section("rate: &unused 0x10", "model: 1_000"), {"rate": 16, "model": "1_000"}),
    (
        section("model: null", "rate:\t2", "pid: {rate: 9}", "gains: []"),
        {"model": "null", "rate": 2},
    ),
]
REFUSED = [
    (section("rate: &r 2", "other: *r"), "line 4: ROS refuses aliases"),
    (section("model:"), "line 3: a value is missing"),
    (section("gains: [1, 0.5]"), "one type"),
    (section("gains: {}", "rate: 2"), "empty group"),
    (section(), "ros__parameters has no"),
    (section("rate: 2") + "version: 3\n", "line 4: version must be indented"),
    (section("rate: 2") + section("a: 1", name="bow-camera"), "not 'bow-camera'"),
]
AS_TEXT = [(section(f"rate: {text}"), "rate must be") for text in ('"0.5"', "1_0", "!!str 2")]


@pytest.mark.parametrize(("text", "values"), TAKEN)
def test_it_takes_what_the_node_takes(read, text, values):
    assert read(text) == DetectorSettings(**values)


@pytest.mark.parametrize(("text", "words"), REFUSED + AS_TEXT)
def test_it_refuses_what_the_node_refuses(read, text, words):
    with pytest.raises(SettingError, match=words):
        read(text)


_ASK_RCLPY = """
import json, sys, rclpy
rclpy.init(args=[])
for path in sys.argv[1:]:
    try:
        node = rclpy.create_node(
            "k2dnmf_detector", cli_args=["--ros-args", "--params-file", path],
            start_parameter_services=False, enable_rosout=False,
        )
    except Exception:
        print("null")
    else:
        print(json.dumps({k: p.value for k, p in node._parameter_overrides.items()}))
"""


def test_rclpy_agrees_with_these_cases(tmp_path):
    pytest.importorskip("rclpy")
    paths = [tmp_path / f"{number}.yaml" for number in range(len(TAKEN + REFUSED + AS_TEXT))]
    for path, (text, _) in zip(paths, TAKEN + REFUSED + AS_TEXT, strict=True):
        path.write_text(text)
    local = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_LOCALHOST_ONLY": "1"}
    environment = os.environ | local | {"ROS_DOMAIN_ID": "87"}
    command = [sys.executable, "-c", _ASK_RCLPY, *paths]
    output = subprocess.check_output(command, env=environment, text=True, timeout=60)
    answers = map(json.loads, output.splitlines())
    for _, values in TAKEN:
        assert next(answers).items() >= values.items()
    assert [next(answers) for _ in REFUSED] == [None] * len(REFUSED)
    assert [type(next(answers)["rate"]) for _ in AS_TEXT] == [str] * len(AS_TEXT)


def test_one_section_can_serve_the_trainer_too(tmp_path):
    (tmp_path / "p.yaml").write_text(
        "/**:\n  ros__parameters:\n    target: [run1]\n    rate: 2.0\n"
    )
    assert read_params_file(tmp_path / "p.yaml", "", print) == DetectorSettings(rate=2.0)
