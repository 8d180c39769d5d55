"""Open rqt_plot on a detector's curves: `python -m k2dnmf_ros.nodes.plot /DETECTOR`.

rqt_plot looks its topics up once, before its own discovery has ended, and silently drops those
that it cannot see. The nodes of one context share what they have discovered, so it runs in this
process, once our node has found the topics.

This is no console script because colcon's scripts set `__requires__`. rqt_plot imports
pkg_resources, which would then insist on pip's name for each of our requirements.
"""

import sys
from typing import Any

from rclpy.node import Node

from k2dnmf_ros.errors import K2dnmfError
from k2dnmf_ros.nodes.onlooker import PATIENCE, comes_true, run

_CURVES = ("matching_degree", "control_limit", "detected")
_SECONDS_IN_VIEW = 30.0


def find_curves(node: Node, detector: str, patience: float = PATIENCE) -> list[str]:
    """Wait until the detector's topics are known, and return their fields for rqt_plot."""
    topics = [f"{detector}/{curve}" for curve in _CURVES]

    def published() -> set[str]:
        return {name for name, _ in node.get_topic_names_and_types() if node.count_publishers(name)}

    if comes_true(lambda: published().issuperset(topics), patience):
        return [f"{topic}/data" for topic in topics]
    ending = f"/{_CURVES[0]}"
    others = sorted(name.removesuffix(ending) for name in published() if name.endswith(ending))
    cure = (
        f"give the name:= and namespace:= of {' or '.join(others)}"
        if others
        else "start it, and check that ROS_DOMAIN_ID is the same on both sides"
    )
    raise K2dnmfError(f"found no detector {detector} in {patience:g} s: {cure}")


def _open_with_a_useful_view(plot_class: Any) -> None:
    """Set the axes and the size, for which rqt_plot has no options.

    It would show one second, in a window too low to read, with the flag hidden under the frame.
    """
    restore = plot_class.restore_settings

    def restore_then_set_view(plot: Any, *settings: Any) -> None:
        restore(plot, *settings)
        plot.set_xlim([0.0, _SECONDS_IN_VIEW])
        plot.set_ylim([-0.05, 1.05])
        plot.setMinimumSize(640, 400)

    plot_class.restore_settings = restore_then_set_view


def _plot(node: Node) -> None:
    from rqt_plot.data_plot import DataPlot
    from rqt_plot.main import main

    detector = sys.argv[1]
    print(f"Looking for {detector}", flush=True)
    sys.argv = ["rqt_plot", "--empty", *find_curves(node, detector)]
    _open_with_a_useful_view(DataPlot)
    main()


if __name__ == "__main__":
    sys.exit(run("plot", _plot))
