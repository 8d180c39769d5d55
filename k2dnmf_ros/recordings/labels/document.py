"""A labels file as an editor needs it: what each row means, with the row, and its faults."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.labels_file import label_rows
from k2dnmf_ros.recordings.labels.loose_images import join_images, recording_key
from k2dnmf_ros.recordings.labels.names import settle_names
from k2dnmf_ros.recordings.labels.rows import LabelRow, Origin
from k2dnmf_ros.recordings.labels.table import BOX_COLUMNS, COLUMNS, Table, TableRow
from k2dnmf_ros.recordings.labels.timeline import check_overlaps


@dataclass(frozen=True)
class Entry:
    """A stretch or a box. Entries that mean the same are equal, however they were typed."""

    recording: str
    """Its `recording_key`."""
    start: float
    end: float
    label: str
    box: Box | None = None
    source: "Source | None" = field(default=None, compare=False, repr=False)
    """The row that it was read from. An edited copy keeps it, and so keeps the user's cells."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user wrote in columns of their own."""
        if not self.source:
            return ()
        cells = zip(self.source.row.columns, self.source.row.cells, strict=False)
        ours = (*COLUMNS, *BOX_COLUMNS)
        return tuple(cell for column, cell in cells if column not in ours and cell.strip())

    def as_row(self, place: Path) -> LabelRow:
        """Return it as training takes it. `place` is the labels file."""
        origin = Origin(str(place), self.source.row.line if self.source else 0)
        return LabelRow(Path(self.recording), self.start, self.end, self.label, origin, self.box)


@dataclass(frozen=True, eq=False)
class Source:
    """A row of the file, and what it meant when it was read."""

    row: TableRow
    delimiter: str
    meaning: Entry
    names_image: bool
    """Whether it names one image of the folder that is the recording."""


class FaultList(Faults):
    """Faults that stop nothing: an editor shows the sound rows, and keeps the others."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[Origin, str]] = []

    def add(self, origin: Origin, message: str) -> None:
        """Note one fault."""
        self.found.append((origin, message))


@dataclass(frozen=True)
class Document:
    """A table, and what `train` would make of it."""

    table: Table
    entries: tuple[Entry, ...]
    faults: tuple[tuple[Origin, str], ...]


def interpret(table: Table, known: Sequence[str] = ()) -> Document:
    """Read a table by the rules of training. The `known` names are never taken for slips."""
    faults, rows = FaultList(), []
    with suppress(LabelError):  # It has no rows yet.
        rows = label_rows(table, faults)
    key_of = cache(recording_key)
    recordings: dict[str, list[LabelRow]] = {}
    for row in settle_names(rows, known, (), faults)[0]:
        recordings.setdefault(key_of(row.recording), []).append(row)

    lines, entries = {row.line: row for row in table.rows}, {}
    for key, its_rows in recordings.items():
        # With a row for the whole folder, each single image has its time in that folder.
        whole = replace(its_rows[0], recording=Path(key))
        _, _, (_, *joined) = join_images([whole, *its_rows], faults)
        check_overlaps(joined, faults)
        as_typed = {row.origin: row for row in its_rows}
        for row in joined:
            meaning = Entry(key, row.start, row.end, row.label, row.box)
            names_image = row is not as_typed[row.origin]
            source = Source(lines[row.origin.line], table.delimiter, meaning, names_image)
            entries[row.origin.line] = replace(meaning, source=source)
    return Document(table, tuple(entries[line] for line in sorted(entries)), tuple(faults.found))
