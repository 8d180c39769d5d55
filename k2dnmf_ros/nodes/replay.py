"""Play a bag once the detector and the plot listen, and fail if the detector did not get it."""

import argparse
import signal
import subprocess
import sys
import time
from collections.abc import Sequence

import rclpy
from rclpy.node import Node
from std_msgs.msg import Float64

from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.nodes.onlooker import PATIENCE, comes_true, run

_PLOT_PATIENCE = 120.0
"""The first start of rqt builds caches of plugins and fonts."""
_DISCOVERY = 3.5
"""Seconds after which a running detector is known: Fast DDS announces itself every 3 s."""
_LAST_SAMPLE = 3.0
"""Seconds that the result of the last frame may take."""


def await_subscriber(node: Node, topic: str, who: str, patience: float) -> None:
    """Return once somebody listens to a topic, or give up."""
    if not comes_true(lambda: node.count_subscribers(topic), patience):
        raise K2dnmfError(
            f"{who} did not subscribe to {topic} in {patience:g} s: if it is running, "
            "check that DDS discovery works on this computer, as with `ros2 node list`"
        )


def play(command: Sequence[str]) -> None:
    """Run `ros2 bag play` to its end. It exits with 0 even after it has failed."""
    failure = ""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as player:
        try:
            for line in player.stdout or ():
                print(line, end="", flush=True)
                failure = failure or line.partition("Failed to play: ")[2].strip()
            player.wait()
        finally:
            player.terminate()
    if failure or player.returncode:
        raise K2dnmfError(f"ros2 bag play failed: {failure or f'exit code {player.returncode}'}")


def _replay(node: Node) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", action="store_true", help="wait for the plot too")
    parser.add_argument("detector", help="the detector's full name")
    parser.add_argument("topic", help="the topic that the player publishes")
    parser.add_argument("player", nargs=argparse.REMAINDER, help="the player's command")
    given = parser.parse_args()

    discovered = time.monotonic() + _DISCOVERY
    degrees: list[Float64] = []
    node.create_subscription(Float64, f"{given.detector}/matching_degree", degrees.append, 1)
    await_subscriber(node, given.topic, "the detector", PATIENCE)
    flag = f"{given.detector}/detected"
    if given.plot:
        await_subscriber(node, flag, "the plot", _PLOT_PATIENCE)
    if comes_true(lambda: node.count_publishers(flag) > 1, discovered - time.monotonic()):
        raise K2dnmfError(
            f"another detector publishes {flag}, and the bag's flags would mix with its own: "
            "stop it, or replay in another ROS_DOMAIN_ID"
        )
    play(given.player)

    def has_scored() -> bool:
        rclpy.spin_once(node, timeout_sec=0)
        return bool(degrees)

    if not comes_true(has_scored, _LAST_SAMPLE):
        raise K2dnmfError(
            f"the bag has ended, and the detector got no usable frame on {given.topic}: "
            "`k2dnmf inspect BAG` says what the bag holds"
        )


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the player ends too.
    sys.exit(run("replay", _replay))
