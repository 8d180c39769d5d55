"""What the plot and the replay share: a node that waits for others to show on the ROS graph."""

import os
import sys
import time
from collections.abc import Callable

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from k2dnmf_ros.errors import K2dnmfError, explain

PATIENCE = 30.0
"""Seconds in which a detector starts and is discovered, on a slow computer."""


def comes_true(is_so: Callable[[], object], patience: float) -> bool:
    """Ask again and again, for at most `patience` seconds."""
    deadline = time.monotonic() + patience
    while not is_so():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def run(name: str, job: Callable[[Node], None]) -> int:
    """Give a job a node of the default context, and turn its end into an exit code."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        job(rclpy.create_node(f"k2dnmf_{name}_{os.getpid()}"))
    except (K2dnmfError, OSError) as error:
        print(f"{name}: error: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        pass  # This is how a launch ends its processes, so it is no failure.
    finally:
        rclpy.try_shutdown()
    return 0
