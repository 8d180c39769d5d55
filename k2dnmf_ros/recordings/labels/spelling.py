"""An entry as a row, in the habits of the file that it goes into."""

import csv
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from k2dnmf_ros.recordings.labels.document import Document, Entry
from k2dnmf_ros.recordings.labels.table import BOX_COLUMNS, TableRow


class Spelling:
    """A file's delimiter, decimal mark, line end and names for its recordings."""

    def __init__(self, document: Document, paths: Sequence[Path]) -> None:
        """`paths` are the recordings as the user named them, for those that have no row yet."""
        table = document.table
        self._delimiter, self._folder = table.delimiter, table.path.parent
        first_end = re.search(r"(\r\n|\n|\r)\Z", table.rows[0].text)
        self.line_end = first_end[0] if first_end else "\n"
        sources = [entry.source for entry in document.entries if entry.source]
        numbers = "".join(
            source.row.cell(column) for source in sources for column in ("start", "end", "left")
        )
        commas = numbers.count(",") - numbers.count(".")
        self._mark = "," if commas > 0 or (not commas and table.delimiter == ";") else "."
        self._names = {os.path.realpath(path): self._relative(path) for path in paths}
        for source in (source for source in sources if not source.names_image):
            self._names[source.meaning.recording] = source.row.cell("recording")

    def row_of(self, entry: Entry, columns: tuple[str, ...]) -> TableRow:
        """Write an entry under a header. Each cell that still holds stays as it was typed."""
        source, cells = entry.source, [""] * len(columns)
        changed = self._cells(entry)
        if source:
            was, row = source.meaning, source.row
            if (entry, columns, self._delimiter) == (was, row.columns, source.delimiter):
                return row
            spare = list(zip(row.columns, row.cells, strict=False))
            for index, column in enumerate(columns):
                if pair := next((pair for pair in spare if pair[0] == column), None):
                    cells[index] = pair[1]
                    spare.remove(pair)
            if not source.names_image or (entry.start, entry.end) == (was.start, was.end):
                changed = dict(changed.items() - self._cells(was).items())
        for column in changed.keys() & columns:
            cells[columns.index(column)] = changed[column]
        return self.row(cells, columns)

    def row(self, cells: Sequence[str], columns: tuple[str, ...]) -> TableRow:
        """Join cells. The row has no line number yet."""
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter).writerow(cells)
        return TableRow(
            0, text.getvalue().removesuffix("\r\n") + self.line_end, tuple(cells), columns
        )

    def _cells(self, entry: Entry) -> dict[str, str]:
        cells = {
            "recording": self._names.get(entry.recording) or self._relative(Path(entry.recording)),
            "start": self._number(entry.start),
            "end": "" if entry.box else self._number(entry.end),
            "label": f"'{entry.label}" if entry.label[0] in "=+-@" else entry.label,
        }
        return cells | dict(zip(BOX_COLUMNS, map(self._number, entry.box or ()), strict=False))

    def _number(self, value: float) -> str:
        text = np.format_float_positional(value, trim="-")
        # Three decimals could be read as thousands.
        return re.sub(r"^([1-9]\d*\.\d{3})$", r"\g<1>0", text).replace(".", self._mark)

    def _relative(self, path: Path) -> str:
        real = path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name
        name = Path(os.path.relpath(real, self._folder.resolve())).as_posix()
        # As it stands, such a name would be a formula, a comment, a home folder or a number.
        return f"./{name}" if re.match(r"[=+\-@#~' ]|[\d.,:-]+$(?<!\.)", name) else name
