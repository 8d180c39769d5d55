import pytest

from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.evaluation.params_file import read_params_file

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
        return read_params_file(tmp_path / "p.yaml", node)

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
