"""Replay a bag's camera, and nothing else in it, into the detector."""

import math
from pathlib import Path
from typing import Any

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import ExecuteProcess, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnProcessIO
from launch_ros.actions import Node

from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.nodes.launching import Arguments, declare, must_succeed, our_node, scratch_yaml
from k2dnmf_ros.recordings.bags.metadata import read_promise
from k2dnmf_ros.recordings.bags.topics import choose_topic

_NAME = "k2dnmf_detector"
_READY = b"Watching "
"""The start of the line that the detector logs once its topics exist."""


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments."""
    return LaunchDescription(
        [
            declare("bag", "The rosbag2 folder or storage file", None),
            declare("model", "Model file; required unless params_file names one"),
            declare("image_topic", "The bag's camera; needed only if it has several"),
            declare("playback_rate", "Speed, as a multiple of real time", "1.0"),
            declare("params_file", "The detector's parameter file"),
            declare("plot", "Open rqt_plot", "true"),
            OpaqueFunction(function=_actions),
        ]
    )


def _actions(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    bag, plot = arguments.path("bag"), arguments.switch("plot")
    topic = _camera(bag, arguments.text("image_topic"))
    replayed = f"/replay/{topic.lstrip('/')}"
    detector = our_node(
        "detector_node",
        _NAME,
        arguments.path("params_file"),
        # A vehicle's own file may start the detector disabled, or force best effort.
        {"model": arguments.model(), "use_sim_time": True, "enabled": True, "reliability": "auto"},
        remappings=[("image", replayed)],
    )
    ending = [] if plot else [Shutdown(reason="the bag has ended")]
    player = ExecuteProcess(
        cmd=_play(bag, topic, replayed, arguments.number("playback_rate") or 0),
        output="screen",
        on_exit=must_succeed("ros2 bag play", *ending),
    )
    # rqt_plot looks its topics up once, so it must not start before the detector is ready.
    waiting = [_plot(), player] if plot else [player]

    def when_ready(event: Any) -> list[Action]:
        return [waiting.pop(0) for _ in list(waiting)] if _READY in event.text else []

    ready = OnProcessIO(target_action=detector, on_stdout=when_ready, on_stderr=when_ready)
    return [RegisterEventHandler(ready), detector]


def _camera(bag: str, wanted: str) -> str:
    if promise := read_promise(Path(bag)):
        return choose_topic(bag, promise.counts, wanted, flag="image_topic:=")
    if Path(bag).is_dir():
        raise SettingError(f"{bag} has no readable metadata.yaml: run `ros2 bag reindex` on it")
    if not wanted:
        raise SettingError(f"add image_topic:=TOPIC; `k2dnmf inspect {bag}` lists the cameras")
    return f"/{wanted.lstrip('/')}"


def _play(bag: str, topic: str, replayed: str, rate: float) -> list[str]:
    if not 0 < rate < math.inf:
        raise SettingError(f"playback_rate must be above zero, not {rate}")
    # The player would otherwise copy a camera's best effort, and lose most large frames.
    qos = {"history": "keep_last", "depth": 10, "reliability": "reliable", "durability": "volatile"}
    options = {
        "--topics": topic,  # A bag also holds thruster commands and old flags.
        "--remap": f"{topic}:={replayed}",
        "--qos-profile-overrides-path": scratch_yaml({topic: qos}),
        "--rate": str(rate),
        "--clock": "40",
        "--read-ahead-queue-size": "30",  # The default, 1000, is 6 GB of 1080p.
        "--delay": "2",  # For discovery, so that the first frames are heard.
        "--wait-for-all-acked": "1000",
    }
    words = [word for option in options.items() for word in option]
    return ["ros2", "bag", "play", bag, *words, "--disable-keyboard-controls"]


def _plot() -> Node:
    curves = [f"/{_NAME}/{name}/data" for name in ("matching_degree", "control_limit", "detected")]
    closed = Shutdown(reason="the plot was closed")
    return Node(
        package="rqt_plot",
        executable="rqt_plot",
        arguments=["--empty", *curves],
        on_exit=must_succeed("rqt_plot", closed),
    )
