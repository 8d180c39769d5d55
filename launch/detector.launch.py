"""Run the detector on a live camera."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from k2dnmf_ros.nodes.launching import DETECTOR, Arguments, declare, declare_target, our_node


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments. One that is omitted leaves the parameter file's value alone."""
    return LaunchDescription(
        [
            declare("model", "Model file; required unless params_file names one"),
            declare("image_topic", "The camera's Image or CompressedImage topic", "image"),
            declare("name", "Node name", DETECTOR),
            declare("namespace", "Node namespace"),
            declare_target(),
            declare("control_limit", "Target if the matching degree is at least this"),
            declare("params_file", "Parameter file, such as a copy of config/detector.yaml"),
            declare("use_sim_time", "Follow /clock"),
            declare("respawn", "Start the node again if it exits", "false"),
            OpaqueFunction(function=_actions),
        ]
    )


def _actions(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    given = {
        "model": arguments.model(),
        "target": arguments.text("target"),
        "control_limit": arguments.number("control_limit"),
        "use_sim_time": arguments.switch("use_sim_time"),
    }
    respawning = {"respawn": True, "respawn_delay": 1.0, "on_exit": None}
    node = our_node(
        "detector_node",
        arguments.text("name"),
        arguments.path("params_file"),
        given,
        namespace=arguments.text("namespace") or None,
        remappings=[("image", arguments.text("image_topic"))],
        **(respawning if arguments.switch("respawn") else {}),
    )
    return [node]
