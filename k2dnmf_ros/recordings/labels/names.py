"""Targets' names: the user's own text, with one spelling for each."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.model.contents import MOST_TARGETS
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.rows import RESERVED, TARGET, LabelRow
from k2dnmf_ros.recordings.labels.slips import find_slips

_LONGEST_NAME = 100
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|N/A|ERROR!)")


def without_formula_guard(text: str) -> str:
    """Remove the `'` that keeps a spreadsheet from running a cell as a formula."""
    return re.sub(r"^'['\s]*(?=[=+\-@])", "", text)


def clean_name(text: str) -> str:
    """Return a label without the differences that cannot be seen."""
    visible = re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", text))
    name = without_formula_guard(" ".join(visible.split()))
    if not name:
        raise LabelError("the label is missing: write a target's name, background or ignore")
    if len(name) > _LONGEST_NAME:
        raise LabelError(f"the label is over {_LONGEST_NAME} characters long")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise LabelError(f"the label {name!r} holds a character that is not text")
    if _SPREADSHEET_ERROR.fullmatch(name):
        raise LabelError(f"{name} is a spreadsheet's error: type the name again, after a '")
    return _folded(name) if _folded(name) in (TARGET, *RESERVED) else name


def settle_names(
    rows: Sequence[LabelRow], known: Sequence[str], classes: Sequence[str], faults: Faults
) -> tuple[list[LabelRow], tuple[str, ...]]:
    """Spell each label one way, and list the targets in the order in which they were named.

    Letter case does not tell targets apart. A model's `known` names and a dataset's `classes`
    set the spelling, and are never slips; otherwise the first use sets it.
    """
    spellings: dict[str, str] = {}
    for name in (*known, *classes, *(row.label for row in rows)):
        spellings.setdefault(_folded(name), name)
    uses: dict[str, list[LabelRow]] = {spellings[_folded(name)]: [] for name in classes}
    settled = []
    for row in rows:
        name = spellings[_folded(row.label)]
        settled.append(row if name == row.label else replace(row, label=name))
        uses.setdefault(name, []).append(row)
    uses = {name: used for name, used in uses.items() if used and name not in RESERVED}

    # Pairs of names are compared, so a column of free text is not searched for slips.
    if len(uses) <= 2 * MOST_TARGETS:
        trusted = [spellings[_folded(name)] for name in (*known, *classes)]
        counts = {name: len({row.origin for row in used}) for name, used in uses.items()}
        for slip, meant in find_slips(counts, trusted).items():
            where = f" ({uses[meant][0].origin})" if meant in uses else ""
            for row in uses.pop(slip):
                faults.add(
                    row.origin,
                    f"{slip!r} looks like a slip for {meant!r}{where}: correct it, or, if it is "
                    "another target, give it a name that differs more",
                )
    if len(uses) > MOST_TARGETS:
        extra = list(uses)[MOST_TARGETS]
        cure = "rename those not needed to background" if classes else "train several models"
        faults.add(
            uses[extra][0].origin,
            f"a model holds at most {MOST_TARGETS} targets, and these labels name {len(uses)}, "
            f"of which {extra!r} is the first too many: {cure}",
        )
    return settled, tuple(uses)


def _folded(name: str) -> str:
    """Return what a name shares with itself in capitals, or in full-width letters."""
    return unicodedata.normalize("NFKC", name).casefold()
