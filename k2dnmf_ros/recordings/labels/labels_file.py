"""What the rows of a labels file mean."""

import math
import os
import re
from pathlib import Path

from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.names import clean_name, without_formula_guard
from k2dnmf_ros.recordings.labels.rows import RESERVED, LabelRow, Origin
from k2dnmf_ros.recordings.labels.table import BOX_COLUMNS, Table, TableRow
from k2dnmf_ros.recordings.labels.text import typed_path

_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d\d?)?) ?s?")
_LIKE_THOUSANDS = re.compile(r"(?!0)\d{1,3}([.,])\d{3}")
_LONGEST_TIME = 40
"""Characters. Hundreds of digits would be read as infinity."""


def label_rows(table: Table, faults: Faults) -> list[LabelRow]:
    """Read the rows that hold labels. Each keeps its line number; a bad one is left out."""
    folder = table.path.parent
    rows = [row for row in table.rows if _is_filled(row) and not _is_comment(row, folder)]
    if not rows:
        faults.refuse()
        raise LabelError(f"{table.path} has a header but no rows")
    decimal_marks = _decimal_marks(rows, table.delimiter)
    labels = []
    for row in rows:
        origin = Origin(str(table.path), row.line)
        with faults.at(origin):
            labels.append(_label_row(row, folder, origin, decimal_marks))
    return labels


def _is_filled(row: TableRow) -> bool:
    return bool(row.columns) and any(cell.strip() for cell in row.cells)


def _is_comment(row: TableRow, folder: Path) -> bool:
    """Tell a comment, or a row that was commented out, from a name such as `#3 dive`."""
    first = row.cells[0].strip()
    if not first.startswith("#"):
        return False
    if first.startswith("# ") or not row.looks_like_labels:
        return True
    if row.columns[0] == "recording":
        as_typed, uncommented = (folder / typed_path(name) for name in (first, first.lstrip("#")))
        return not os.path.exists(as_typed) and os.path.exists(uncommented)
    return row.columns[0] == "label" and not first[1:2].isdigit()


def _decimal_marks(rows: list[TableRow], delimiter: str) -> set[str]:
    """Find how the file writes decimals, from the times that could not be thousands."""
    times = (row.cell(column) for row in rows for column in ("start", "end"))
    plain = "".join(time for time in times if not _LIKE_THOUSANDS.fullmatch(time))
    return {mark for mark in ".," if mark in plain} or ({"."} if delimiter == "," else {".", ","})


def _label_row(row: TableRow, folder: Path, origin: Origin, decimal_marks: set[str]) -> LabelRow:
    if any(cell.strip() for cell in row.cells[len(row.columns) :]):
        raise LabelError(
            "more cells than columns; write decimals with a point, and quote names that hold "
            "the separator"
        )
    label = clean_name(row.cell("label"))
    recording = _recording(row.cell("recording"), folder)
    start = _seconds(row.cell("start"), decimal_marks)
    if set(BOX_COLUMNS) <= set(row.columns) and any(map(row.cell, BOX_COLUMNS)):
        if row.cell("end"):
            raise LabelError(
                "a box belongs to one sample: leave its end empty, and give the stretch a row "
                "of its own"
            )
        if label in RESERVED:
            raise LabelError(f"a box needs a target's name, not {label}")
        return LabelRow(recording, start, start, label, origin, _box(row))
    if not row.cell("end"):
        raise LabelError(f"the end is missing: give it, or a box in {','.join(BOX_COLUMNS)}")
    end = _seconds(row.cell("end"), decimal_marks)
    if end <= start:
        raise LabelError(f"the end, {row.cell('end')}, is not after the start, {row.cell('start')}")
    return LabelRow(recording, start, end, label, origin)


def _recording(text: str, folder: Path) -> Path:
    if not text:
        raise LabelError("the recording's name is missing")
    for name in (text, without_formula_guard(text)):
        if os.path.exists(path := folder / typed_path(name)):
            return path
    hint = "a comment starts with '# '" if text[0] == "#" else "names are relative to this file"
    raise LabelError(f"there is no {path} ({hint})")


def _seconds(text: str, decimal_marks: set[str]) -> float:
    grouped = _LIKE_THOUSANDS.fullmatch(text)
    if grouped and grouped[1] not in decimal_marks:
        raise LabelError(f"{text!r} could be thousands or a decimal: write it as m:ss")
    if len(text) <= _LONGEST_TIME and (match := _TIME.fullmatch(text)):
        hours, minutes, seconds = (
            float((part or "0").replace(",", ".")) for part in match.groups()
        )
        if (not match[2] or seconds < 60) and (not match[1] or minutes < 60):
            return 3600 * hours + 60 * minutes + seconds
    raise LabelError(f"{text!r} is not a time: write seconds (75.5) or m:ss (1:15.5)")


def _box(row: TableRow) -> Box:
    left, top, right, bottom = edges = [_fraction(row, column) for column in BOX_COLUMNS]
    if max(edges) > 1:
        raise LabelError(
            "the box looks like pixels: write fractions from 0 to 1, by dividing left and right "
            "by the frame's width, and top and bottom by its height"
        )
    if left >= right or top >= bottom:
        raise LabelError(
            "the box is empty: right must be more than left, and bottom more than top "
            "(they are edges, counted from the top left, not a width and a height)"
        )
    return left, top, right, bottom


def _fraction(row: TableRow, column: str) -> float:
    text = row.cell(column)
    try:
        value = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        value = math.nan
    if not value >= 0:
        raise LabelError(f"the box's {column}, {text!r}, is not a fraction from 0 to 1")
    return value / 100 if text.endswith("%") else value
