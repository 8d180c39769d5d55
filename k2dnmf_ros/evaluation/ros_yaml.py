"""A parameter file as ROS 2's own parser understands it, which is not quite as YAML does."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

Sections = dict[str, dict[str, Any]]
"""Parameters by the node's name or pattern, in the order in which those first appear."""

_PARAMETERS = "ros__parameters"
_TRUE, _FALSE = ("y", "yes", "true", "on"), ("n", "no", "false", "off")
_BOOLEANS = {
    case(word): word in _TRUE for word in _TRUE + _FALSE for case in (str, str.title, str.upper)
}
_INTEGER = re.compile(r"[-+]?(?:(0[xX][0-9a-fA-F]+)|(0[0-7]*)|[1-9][0-9]{0,18})")
_DECIMAL = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity|nan)", re.I)
_DOTTED = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_TOKEN = r"(\*\*?|[A-Za-z_][A-Za-z0-9_]*)"
_NODE_NAME = re.compile(rf"/?{_TOKEN}(/{_TOKEN})*")
_PRECEDENCE = [bool, int, float, str, list, type(None)]
"""Of a name given twice in one section, ROS keeps a value of each type and uses the first here."""


class RefusedByRosError(ValueError):
    """The file is YAML, but a node would not start with it."""

    def __init__(self, event: Any, reason: str) -> None:
        super().__init__(f"line {event.start_mark.line + 1}: {reason}")


def read_sections(content: bytes) -> Sections:
    """Raise yaml.YAMLError or RefusedByRosError for a file that ROS refuses."""
    sections: Sections = {}
    events = _events(content)
    for event in events:
        if isinstance(event, yaml.MappingStartEvent):
            _read_nodes(events, "", sections)
        elif isinstance(event, yaml.NodeEvent):
            raise RefusedByRosError(event, f"expected a node's name, and {_PARAMETERS} under it")
    return sections


def _events(content: bytes) -> Iterator[Any]:
    # ROS uses libyaml too, which differs from PyYAML's own parser over tabs.
    for event in yaml.parse(content, yaml.CSafeLoader):
        if isinstance(event, yaml.AliasEvent):
            raise RefusedByRosError(event, f"ROS refuses aliases: write out *{event.anchor}")
        yield event


def _entries(events: Iterator[Any]) -> Iterator[tuple[str, Any]]:
    """Yield each key of a mapping, repeated or not, with the first event of its value."""
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        if not (isinstance(key, yaml.ScalarEvent) and key.value):
            raise RefusedByRosError(key, "a name is missing")
        yield key.value, next(events)


def _read_nodes(events: Iterator[Any], name: str, sections: Sections) -> None:
    for key, event in _entries(events):
        if not isinstance(event, yaml.MappingStartEvent):
            raise RefusedByRosError(
                event,
                f"{key} has no `name: value` under it: remove it, or indent those with spaces"
                if key == _PARAMETERS
                else f"{key} must be indented under a node's name and {_PARAMETERS}",
            )
        if not key.startswith(_PARAMETERS):
            joint = "/" if name and not name.endswith("/") else ""
            _read_nodes(events, f"{name}{joint}{key}", sections)
        elif _NODE_NAME.fullmatch(name):
            _read_parameters(events, "", sections.setdefault(name, {}))
            name = ""  # ROS forgets it here, so a second section needs the name again.
        else:
            raise RefusedByRosError(
                event, f"{_PARAMETERS} must be under a node's name or /**, not {name!r}"
            )


def _read_parameters(events: Iterator[Any], prefix: str, values: dict[str, Any]) -> None:
    for key, event in _entries(events):
        name = prefix + key
        if isinstance(event, yaml.MappingStartEvent):
            _read_parameters(events, f"{name}.", values)
            if not any(other.startswith(f"{name}.") for other in values):
                raise RefusedByRosError(event, f"{name} is an empty group: remove it")
            continue
        value = _scalar(event) if isinstance(event, yaml.ScalarEvent) else _list(events)
        if _PRECEDENCE.index(type(value)) <= _PRECEDENCE.index(type(values.get(name))):
            values[name] = value


def _list(events: Iterator[Any]) -> list[Any] | None:
    """Return None for an empty list, which has no type and so sets nothing."""
    items: list[Any] = []
    while not isinstance(event := next(events), yaml.SequenceEndEvent):
        if not isinstance(event, yaml.ScalarEvent):
            raise RefusedByRosError(event, "a parameter's list may hold only plain values")
        items.append(_scalar(event))
        if type(items[-1]) is not type(items[0]):
            raise RefusedByRosError(event, "a list must be of one type: write 1.0 beside 0.5")
    return items or None


def _scalar(event: Any) -> Any:
    """Type a value by the rules of C's strtoll and strtod, unless it is quoted."""
    text: str = event.value
    if event.style in ("'", '"'):
        return text
    if not text:
        raise RefusedByRosError(event, 'a value is missing: write "" for empty text')
    if event.tag == "tag:yaml.org,2002:str":
        return text
    if text in _BOOLEANS:
        return _BOOLEANS[text]
    if integer := _INTEGER.fullmatch(text):
        return int(text, 16 if integer[1] else 8 if integer[2] else 10)
    if _DOTTED.fullmatch(text):
        return float(text.replace(".", ""))
    return float(text) if _DECIMAL.fullmatch(text) else text
