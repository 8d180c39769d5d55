"""Train a model from recordings."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from k2dnmf_ros.nodes.launching import Arguments, declare, our_node
from k2dnmf_ros.settings import TrainerInputs, TrainingSettings

_SPECS = TrainerInputs.specs() | TrainingSettings.specs()
_LISTS = {
    "target": "Recordings that show a target throughout, such as gate=run1,run2,buoy=run3",
    "background": "Recordings that show no target, with commas between",
}
_TEXTS = ("topic", "output", "preset")
_SWITCHES = ("target_only", "force")
_NUMBERS = ("false_alarm_rate", "seed")


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments. One that is omitted leaves the parameter file's value alone."""
    others = ("labels", *_TEXTS, *_SWITCHES, *_NUMBERS)
    return LaunchDescription(
        [
            *(declare(name, description) for name, description in _LISTS.items()),
            *(declare(name, _SPECS[name].description) for name in others),
            declare("params_file", "Parameter file, such as a copy of config/trainer.yaml"),
            OpaqueFunction(function=_actions),
        ]
    )


def _actions(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    given = {
        "labels": arguments.path("labels"),
        **{name: arguments.recordings(name) for name in _LISTS},
        **{name: arguments.text(name) for name in _TEXTS},
        **{name: arguments.switch(name) for name in _SWITCHES},
        **{name: arguments.number(name) for name in _NUMBERS},
    }
    return [our_node("trainer_node", "k2dnmf_trainer", arguments.path("params_file"), given)]
