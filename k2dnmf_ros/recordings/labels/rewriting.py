"""Taking entries out of a labels file and putting others in. Every other row keeps its text."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from k2dnmf_ros.recordings.labels.document import Document, Entry
from k2dnmf_ros.recordings.labels.spelling import Spelling
from k2dnmf_ros.recordings.labels.table import BOX_COLUMNS, COLUMNS, Table, TableRow, header_of


def new_table(path: Path) -> Table:
    """Return the table of a file that has nothing in it yet."""
    columns = (*COLUMNS, *BOX_COLUMNS)
    return Table(path, ",", (TableRow(1, ",".join(columns) + "\n", columns, ()),))


def rewrite(
    document: Document, removed: Sequence[Entry], added: Sequence[Entry], paths: Sequence[Path]
) -> Table:
    """Return the table after a change. `removed` are the document's own entries.

    A removed row becomes a comment if the user's notes on it would otherwise be lost.
    """
    spelling = Spelling(document, paths)
    leaving = {entry.source.row.line: entry for entry in removed if entry.source}
    arriving: dict[int, list[Entry]] = {}
    revived = set()
    for entry in sorted(added, key=lambda entry: (entry.recording, entry.start)):
        comment = _comment_line(document, entry)
        revived.add(comment)
        line = comment or _place(document, entry, leaving)
        arriving.setdefault(line, []).append(entry)
    kept_notes = {entry.notes for entry in added} | {()}
    needed = {column for entry in added for column in (BOX_COLUMNS if entry.box else ["end"])}

    rows: list[TableRow] = []
    columns: tuple[str, ...] = ()
    for row in document.table.rows:
        if header := header_of(row.cells):
            missing = [name for name in ("end", *BOX_COLUMNS) if name in needed - set(header)]
            columns = (*header, *missing)
            rows.append(spelling.row([*row.cells, *missing], ()) if missing else row)
        elif row.line not in leaving and row.line not in revived:
            rows.append(replace(row, columns=columns))
        elif row.line in leaving and leaving[row.line].notes not in kept_notes:
            rows.append(spelling.row(_commented(row), columns))
        rows += [spelling.row_of(entry, columns) for entry in arriving.get(row.line, ())]
    return replace(document.table, rows=_numbered(rows, spelling.line_end))


def _commented(row: TableRow) -> tuple[str, ...]:
    return (f"# {row.cells[0]}", *row.cells[1:])


def _comment_line(document: Document, entry: Entry) -> int:
    """Find the comment that this entry's row was turned into, or return 0."""
    if not (entry.source and entry.notes):
        return 0
    cells = _commented(entry.source.row)
    return next((row.line for row in document.table.rows if row.cells == cells), 0)


def _place(document: Document, entry: Entry, leaving: dict[int, Entry]) -> int:
    """Choose the line after which a row goes: where it stood, or else in order of time."""
    if entry.source and leaving.get(entry.source.row.line) == entry.source.meaning:
        return entry.source.row.line
    siblings = [
        (other.start, other.source.row.line)
        for other in document.entries
        if other.source and other.recording == entry.recording
    ]
    lines = [row.line for row in document.table.rows]
    if not siblings:
        return lines[-1]
    if earlier := [sibling for sibling in siblings if sibling[0] <= entry.start]:
        return max(earlier)[1]
    return lines[lines.index(siblings[0][1]) - 1]


def _numbered(rows: Sequence[TableRow], line_end: str) -> tuple[TableRow, ...]:
    numbered, line = [], 1
    for row in rows:
        text = row.text if row.text.endswith(("\n", "\r")) else row.text + line_end
        numbered.append(TableRow(line, text, row.cells, row.columns))
        line += len(io.StringIO(text, newline="").readlines())
    return tuple(numbered)
