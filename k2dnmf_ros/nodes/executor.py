"""The cheapest executor that this ROS 2 has."""

from typing import Any

try:
    # It does not rebuild a wait set of every topic and service for each frame received.
    from rclpy.experimental import EventsExecutor as Executor
except ImportError:  # Humble, and early Jazzy.
    from rclpy.executors import SingleThreadedExecutor as Executor


def executor_for(node: Any) -> Any:
    """Return an executor that serves one node."""
    executor = Executor()
    executor.add_node(node)
    return executor
