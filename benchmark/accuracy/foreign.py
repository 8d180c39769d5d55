"""Frames from other sites, which a model should not flag."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from benchmark.footage import Shot, read_props, read_tasks

_KINDS = {
    "gate": ("gate", "posts"),
    "buoy": ("buoy",),
    "marker": ("marker",),
    "board": ("board", "front_buoy"),  # Those buoys are boards.
    "prism": ("prism",),
    "cable": ("cable",),
}
_EVERY = 6


def foreign_shots(folder: Path, task_name: str, training: list[Shot]) -> list[Shot]:
    """List an even share of the other sites' frames, without those that show a like target."""
    sites, kinds = {shot.site for shot in training}, _kinds(task_name)
    others = [
        shot for shot, shows in _every_shot(folder) if shot.site not in sites and not shows & kinds
    ]
    return others[::_EVERY]


def _kinds(name: str) -> set[str]:
    return {kind for kind, words in _KINDS.items() if any(word in name for word in words)}


@cache
def _every_shot(folder: Path) -> list[tuple[Shot, set[str]]]:
    shots = {}
    shows: dict[Path, set[str]] = defaultdict(set)
    for task in read_tasks(folder) + read_props(folder):
        for shot in task.shots:
            shots[shot.path] = shot
            for name in (shot.path.parent.name, *shot.targets):
                shows[shot.path] |= _kinds(task.name if name == "target" else name)
    return [(shots[path], shows[path]) for path in sorted(shots)]
