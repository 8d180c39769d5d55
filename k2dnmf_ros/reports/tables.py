"""CSV tables, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.outputs import Kind


def table_kind(columns: Sequence[str], oldest: int | None = None) -> Kind:
    """Know a table by its header. An earlier release may have had only `oldest` of the columns."""

    def is_ours(file: Path) -> bool:
        with file.open(encoding="utf-8", errors="replace", newline="") as stream:
            header = stream.readline(1000).removesuffix("\n").split(",")
        return header in (list(columns), list(columns[:oldest]))

    return Kind("a table", is_ours)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table. A name that a spreadsheet would run as a formula gets a leading quote."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    write_atomically(path, text.getvalue().encode(errors="replace"))


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
