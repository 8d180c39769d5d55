"""How the plot and the replay wait, and fail. These need no launch_ros."""

import sys

import pytest

pytest.importorskip("rclpy")

from std_msgs.msg import Float64

from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.nodes.plot import find_curves
from k2dnmf_ros.nodes.replay import await_subscriber, play


def test_the_plot_finds_a_detector_or_names_the_ones_that_there_are(vehicle, model_path):
    vehicle.start(model_path)
    assert find_curves(vehicle.ros.node, vehicle.name) == [
        f"{vehicle.name}/{curve}/data" for curve in ("matching_degree", "control_limit", "detected")
    ]
    # Somebody else's subscriptions are no detector.
    for curve in ("matching_degree", "control_limit", "detected"):
        vehicle.listen(f"/stern/{curve}", Float64)
    with pytest.raises(K2dnmfError, match=rf"no detector /stern .* of .*{vehicle.name}"):
        find_curves(vehicle.ros.node, "/stern", patience=0)


def test_the_replay_waits_for_a_subscriber_or_gives_up(vehicle):
    with pytest.raises(K2dnmfError, match=f"the detector did not subscribe to {vehicle.topic}"):
        await_subscriber(vehicle.ros.node, vehicle.topic, "the detector", patience=0)
    vehicle.listen(vehicle.topic, Float64)
    await_subscriber(vehicle.ros.node, vehicle.topic, "the detector", patience=10)


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("sys.exit(3)", "exit code 3"),
        ("print('[ERROR] [player]: Failed to play: cut off\\nBye', file=sys.stderr)", "cut off"),
    ],
)
def test_a_failed_player_fails_the_replay_whatever_its_exit_code(program, cause):
    with pytest.raises(K2dnmfError, match=f"ros2 bag play failed: {cause}$"):
        play([sys.executable, "-c", f"import sys; {program}"])


def test_what_the_player_says_is_passed_on(capfd):
    play([sys.executable, "-c", "print('Opened database')"])
    assert capfd.readouterr().out == "Opened database\n"
