"""Replay a bag's camera, and nothing else in it, into the detector."""

import math
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction, Shutdown

from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.nodes.launching import (
    DETECTOR,
    Arguments,
    declare,
    declare_target,
    our_node,
    our_program,
    plot_of,
    scratch_yaml,
)
from k2dnmf_ros.nodes.playable import playable_camera


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments."""
    return LaunchDescription(
        [
            declare("bag", "The rosbag2 folder or storage file", None),
            declare("model", "Model file; required unless params_file names one"),
            declare("image_topic", "The bag's camera; needed only if it has several"),
            declare_target(),
            declare("playback_rate", "Speed, as a multiple of real time", "1.0"),
            declare("params_file", "The detector's parameter file"),
            declare("plot", "Open rqt_plot", "true"),
            OpaqueFunction(function=_actions),
        ]
    )


def _actions(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    bag = arguments.path("bag")
    topic = playable_camera(Path(bag), arguments.text("image_topic"))
    replayed = f"/replay/{topic.lstrip('/')}"
    given = {"model": arguments.model(), "target": arguments.text("target")}
    # A vehicle's own file may start the detector disabled, or force best effort.
    forced = {"use_sim_time": True, "enabled": True, "reliability": "auto"}
    detector = our_node(
        "detector_node",
        DETECTOR,
        arguments.path("params_file"),
        given | forced,
        namespace="/",  # The plot and the replay look for it there, whoever includes this file.
        remappings=[("image", replayed)],
    )
    player = _play(bag, topic, replayed, arguments.number("playback_rate") or 0)
    words = [f"/{DETECTOR}", replayed, *player]
    if not arguments.switch("plot"):
        return [detector, our_program("replay", words, Shutdown(reason="the bag has ended"))]
    plot = plot_of(f"/{DETECTOR}", otherwise=", or add plot:=false")
    return [detector, plot, our_program("replay", ["--plot", *words])]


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
