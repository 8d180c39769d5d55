"""Labels and a model need not name the same targets. This settles what the labels then mean."""

from collections.abc import Sequence
from dataclasses import replace

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.progress import Warn
from k2dnmf_ros.recordings.footage import Footage, target_names
from k2dnmf_ros.recordings.labels import TARGET


def match_targets(footage: Sequence[Footage], known: Sequence[str], warn: Warn) -> list[Footage]:
    """Return the footage with the model's names in its rows, or raise LabelError."""
    named = target_names(footage)
    aliases = _aliases(named, known, warn)
    named = tuple(dict.fromkeys(aliases.get(name, name) for name in named))
    if unknown := [name for name in named if name not in known]:
        warn(
            f"the model does not know {_listed(unknown)}, which the labels name: that footage "
            f"counts as background, unless it also shows {_listed(known, 'or')}"
        )
    if named and (unnamed := [name for name in known if name not in named]):
        warn(
            f"the labels never name {_listed(unnamed)}, so each sighting in labelled time counts "
            "as a false alarm: label every target that is in view"
        )
    return [
        replace(
            each,
            rows=tuple(replace(row, label=aliases.get(row.label, row.label)) for row in each.rows),
            targets=named,
        )
        for each in footage
    ]


def _aliases(named: Sequence[str], known: Sequence[str], warn: Warn) -> dict[str, str]:
    """Take the unnamed `target`, on either side, for the other side's one target."""
    if TARGET in named and TARGET not in known:
        if len(known) > 1:
            raise LabelError(
                f"the model knows {_listed(known)}, so say which one the footage shows: name it "
                f"in place of {TARGET!r} in the labels, or as in `target` {known[0]}=RECORDING"
            )
        return {TARGET: known[0]}
    if tuple(known) == (TARGET,) and named and TARGET not in named:
        if len(named) > 1:
            raise LabelError(
                f"the model's one target has no name, and the labels name {_listed(named)}: "
                f"call the one that it was trained on {TARGET!r}, or train it with these labels"
            )
        warn(f"the model's one target has no name, so it is taken for the labels' {named[0]!r}")
        return {named[0]: TARGET}
    return {}


def _listed(names: Sequence[str], last: str = "and") -> str:
    *others, final = map(repr, names)
    return f"{', '.join(others)} {last} {final}" if others else final
