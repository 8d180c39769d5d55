"""The labels file as a table, as people type it and as spreadsheets save it.

Nothing here knows what a row means, and no row or cell is dropped, so that the file can be
written back with the user's titles, comments and extra columns.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.rows import Origin
from k2dnmf_ros.recordings.labels.text import read_text

COLUMNS = ("recording", "start", "end", "label")
BOX_COLUMNS = ("left", "top", "right", "bottom")
_DELIMITERS = ",;\t|"
_LONGEST_ROW = 100
"""Lines. A quoted note may hold line breaks."""


@dataclass(frozen=True)
class TableRow:
    """One row of the file, of any kind."""

    line: int
    text: str
    """As it stands in the file, with its line end."""
    cells: tuple[str, ...]
    columns: tuple[str, ...]
    """The lower-case names in the header above. A title or a header has none."""

    def cell(self, column: str) -> str:
        """Return a cell without its padding; empty if the row or the header stops short of it."""
        index = self.columns.index(column) if column in self.columns else len(self.cells)
        return self.cells[index].strip() if index < len(self.cells) else ""

    @property
    def looks_like_labels(self) -> bool:
        """Whether it has a recording, a label and something like a time in their columns."""
        is_timed = re.match(r"[.,]?\d", self.cell("start"))
        return bool(is_timed and self.cell("recording") and self.cell("label"))


@dataclass(frozen=True)
class Table:
    """Every row in order: their texts, joined, are the file."""

    path: Path
    delimiter: str
    rows: tuple[TableRow, ...]


def read_table(path: Path, faults: Faults) -> Table:
    """Split a file into rows and cells. A row that cannot be split is a fault, and has no cells."""
    lines = io.StringIO(read_text(path, "save it as 'CSV UTF-8'"), newline="").readlines()
    for line in lines:
        if "recording" in line.lower():
            for delimiter in _DELIMITERS:
                if header_of(_split([line], delimiter)[0]):
                    return Table(path, delimiter, tuple(_rows(path, lines, delimiter, faults)))
    raise LabelError(f"{path} has no header row: its columns must be {','.join(COLUMNS)}")


def _rows(path: Path, lines: list[str], delimiter: str, faults: Faults) -> Iterator[TableRow]:
    columns: tuple[str, ...] = ()
    first = 0
    while first < len(lines):
        origin = Origin(str(path), first + 1)
        cells, count = _split(lines[first : first + _LONGEST_ROW], delimiter)
        own_lines = lines[first : first + count]
        if not count or (count > 1 and _hides_rows(own_lines, cells, delimiter, columns)):
            faults.add(origin, 'a quote (") is not closed on its line: close it or remove it')
            cells, count = (), 1
        header = header_of(cells)
        known = (*COLUMNS, *(BOX_COLUMNS if set(BOX_COLUMNS) <= set(header) else ()))
        if any(header.count(column) > 1 for column in known):
            faults.add(origin, "a column is named twice")
        text = "".join(lines[first : first + count])
        yield TableRow(origin.line, text, cells, () if header else columns)
        columns = header or columns
        first += count


def _hides_rows(
    lines: Sequence[str], cells: tuple[str, ...], delimiter: str, columns: tuple[str, ...]
) -> bool:
    """Tell a note with line breaks from a stray quote that another, further down, has closed."""

    def is_row(cells: tuple[str, ...]) -> bool:
        return TableRow(0, "", cells, columns).looks_like_labels or bool(header_of(cells))

    first, *middle, last = (
        is_row(_split([line], delimiter)[0] or tuple(line.replace('"', "").split(delimiter)))
        for line in lines
    )
    # After a note in an early column, the last line rightly holds the rest of the row.
    return any(middle) or (last and (first or not is_row(cells)))


def _split(lines: Sequence[str], delimiter: str) -> tuple[tuple[str, ...], int]:
    """Return the first row's cells, and how many lines it takes: 0 if it never ends."""
    reader = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
    try:
        cells = tuple(next(reader))
    except csv.Error:
        return (), 0
    return cells, reader.line_num if reader.line_num <= len(lines) else 0


def header_of(cells: Sequence[str]) -> tuple[str, ...]:
    """Return the columns' names, or nothing if this is no header."""
    names = [cell.strip().lower() for cell in cells]
    if "recording" not in names:
        return ()
    # A unit may follow a column's name, as in "Start (s)".
    names = [name.removesuffix("(s)").removesuffix("(m:ss)").rstrip() for name in names]
    needed = set(COLUMNS) - ({"end"} if set(BOX_COLUMNS) <= set(names) else set())
    return tuple(names) if needed <= set(names) else ()
