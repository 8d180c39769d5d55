"""The trainer node: reads its parameters, trains once, and exits."""

import os
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from rclpy.node import Node
from std_msgs.msg import Float64

from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.nodes.parameters import declare, given_parameters
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.settings import TrainerInputs, TrainingSettings
from k2dnmf_ros.training.checks import SeparationError
from k2dnmf_ros.training.findings import findings
from k2dnmf_ros.training.train import train_to_file


class TrainerNode(Node):
    """Progress goes to the log and, as the fraction of the current stage, to `~/progress`."""

    def __init__(self, stop_requested: Callable[[], bool]) -> None:
        super().__init__("k2dnmf_trainer")
        given = given_parameters(self)
        self._inputs = TrainerInputs().changed(given)
        self._settings = TrainingSettings().changed(given)
        if not self._inputs.output:
            raise SettingError("the parameter output is required: add -p output:=MODEL.npz")
        for group in (self._inputs, self._settings):
            declare(self, group.specs(), asdict(group), read_only=True)
        self._publisher = self.create_publisher(Float64, "~/progress", 10)
        self._stop_requested = stop_requested
        self._reported = ("", 0)

    def train(self) -> None:
        """Train and write the model, or raise the reason why not."""
        inputs, logger = self._inputs, self.get_logger()
        footage = gather_footage(inputs.target, inputs.background, inputs.labels)
        output = Path(os.path.expanduser(inputs.output))
        names = [each.path for each in footage]
        try:
            fit = train_to_file(
                footage, inputs.topic, self._settings, output, self._progress, logger.warning
            )
        except SeparationError as error:
            for line in findings(error.fit, names):
                logger.info(line)
            raise
        for line in (f"Wrote {output}", *findings(fit, names)):
            logger.info(line)

    def _progress(self, stage: str, fraction: float) -> None:
        if self._stop_requested():
            raise KeyboardInterrupt
        quarter = (stage, int(fraction * 4))
        if quarter != self._reported:
            self._reported = quarter
            self.get_logger().info(f"{stage}: {fraction:.0%}")
            self._publisher.publish(Float64(data=float(fraction)))


def run(stop_requested: Callable[[], bool]) -> None:
    """Train once."""
    node = TrainerNode(stop_requested)
    try:
        node.train()
    finally:
        node.destroy_node()
