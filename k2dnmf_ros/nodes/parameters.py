"""Settings as ROS parameters."""

from collections.abc import Mapping
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from k2dnmf_ros.settings import Spec


def given_parameters(node: Node) -> dict[str, Any]:
    """Return what the command line and parameter files give this node, declared or not.

    They are checked before they are declared, so that a bad one is refused in our words and a
    misspelt one is noticed. rclpy has no public way to read them.
    """
    overrides = node._parameter_overrides.items()
    return {name: each.value for name, each in overrides if each.value is not None}


def declare(
    node: Node, specs: Mapping[str, Spec], values: Mapping[str, Any], *, read_only: bool = False
) -> None:
    """Declare checked values, with their descriptions and ranges."""
    for name, spec in specs.items():
        # Dynamic typing lets `rate: 4` through; the types are checked by Spec.
        descriptor = ParameterDescriptor(
            description=spec.description, dynamic_typing=True, read_only=read_only
        )
        if spec.choices:
            descriptor.additional_constraints = f"One of: {', '.join(spec.choices)}"
        if spec.limits and isinstance(spec.default, int):
            low, high = map(int, spec.limits)
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
        elif spec.limits:
            start, end = map(float, spec.limits)
            descriptor.floating_point_range = [FloatingPointRange(from_value=start, to_value=end)]
        value = list(values[name]) if isinstance(values[name], tuple) else values[name]
        node.declare_parameter(name, value, descriptor, ignore_override=True)
