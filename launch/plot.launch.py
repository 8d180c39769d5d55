"""Plot a running detector's matching degree, control limit and flag in rqt_plot."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from k2dnmf_ros.nodes.launching import DETECTOR, Arguments, declare, plot_of


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, which mean what they do in detector.launch.py."""
    return LaunchDescription(
        [
            declare("name", "The detector's node name", DETECTOR),
            declare("namespace", "The detector's namespace"),
            OpaqueFunction(function=_actions),
        ]
    )


def _actions(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    parts = f"{arguments.text('namespace')}/{arguments.text('name')}".split("/")
    return [plot_of("".join(f"/{part}" for part in parts if part))]
