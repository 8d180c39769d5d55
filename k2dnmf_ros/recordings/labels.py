"""The labels file, as people type it and as spreadsheets save it."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from k2dnmf_ros.errors import LabelError

TARGET, BACKGROUND, IGNORE = "target", "background", "ignore"
_COLUMNS = ("recording", "start", "end", "label")
_LARGEST_FILE = 10_000_000
_TIME = re.compile(r"(?:(?:([0-9]+):)?([0-9]+):)?([0-9]+(?:[.,][0-9]*)?|[.,][0-9]+) ?s?")
_LIKE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")


@dataclass(frozen=True)
class Stretch:
    """One row: `start` <= time < `end` of a recording has this label."""

    recording: Path
    start: float
    end: float
    label: str
    origin: str
    """The file and line, for messages."""


def read_labels(path: Path) -> list[Stretch]:
    """Read a labels file. Recordings are relative to its folder."""
    if path.stat().st_size > _LARGEST_FILE:
        raise LabelError(f"{path} is over {_LARGEST_FILE // 10**6} MB, so not a labels file")
    try:
        rows, delimiter = _table(path, path.read_text(encoding="utf-8-sig"))
    except (UnicodeDecodeError, csv.Error) as error:
        raise LabelError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'") from error

    times = [row[column] for _, row in rows for column in ("start", "end")]
    plain = "".join(time for time in times if not _LIKE_THOUSANDS.fullmatch(time))
    if "," in plain or "." in plain:
        decimal_marks = {mark for mark in ".," if mark in plain}
    else:
        decimal_marks = {"."} if delimiter == "," else {".", ","}
    stretches = [_stretch(path, line, row, decimal_marks) for line, row in rows]
    if not stretches:
        raise LabelError(f"{path} has a header but no rows")
    return stretches


def _table(path: Path, text: str) -> tuple[list[tuple[int, dict[str, str]]], str]:
    """Find the header, under any title rows, and return the rows below with their line numbers."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        header: list[str] = []
        rows = []
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            # A unit may follow a column's name, as in "Start (s)".
            names = [re.sub(r"\s*\((s|m:ss)\)$", "", cell.lower()) for cell in cells]
            if set(_COLUMNS) <= set(names):
                header = names
                if any(header.count(column) > 1 for column in _COLUMNS):
                    raise LabelError(f"{path} line {reader.line_num}: a column is named twice")
            elif header and any(cells) and not _is_comment(cells):
                if any(cells[len(header) :]):
                    raise LabelError(
                        f"{path} line {reader.line_num}: more cells than columns; "
                        "write decimals with a point, and quote names that hold the separator"
                    )
                row = dict(zip(header, cells + [""] * len(header), strict=False))
                rows.append((reader.line_num, row))
        if header:
            return rows, delimiter
    raise LabelError(f"{path} has no header row: its columns must be {','.join(_COLUMNS)}")


def _is_comment(cells: list[str]) -> bool:
    labels = {TARGET, BACKGROUND, IGNORE} & {cell.lower() for cell in cells}
    return cells[0].startswith("#") and (not labels or cells[0].startswith("# "))


def _stretch(path: Path, line: int, row: dict[str, str], decimal_marks: set[str]) -> Stretch:
    origin = f"{path} line {line}"
    label = row["label"].lower()
    if label not in (TARGET, BACKGROUND, IGNORE):
        raise LabelError(
            f"{origin}: the label {row['label']!r} is not target, background or ignore"
        )
    if not row["recording"] or "\0" in row["recording"]:
        raise LabelError(f"{origin}: the recording's name is missing")
    recording = path.parent / Path(row["recording"].replace("\\", "/")).expanduser()
    if not recording.exists():
        raise LabelError(f"{origin}: there is no {recording} (names are relative to this file)")
    start, end = (_seconds(origin, row[column], decimal_marks) for column in ("start", "end"))
    if end <= start:
        raise LabelError(f"{origin}: the end, {row['end']}, is not after the start, {row['start']}")
    return Stretch(recording, start, end, label, origin)


def _seconds(origin: str, text: str, decimal_marks: set[str]) -> float:
    grouped = _LIKE_THOUSANDS.fullmatch(text)
    if grouped and grouped[1] not in decimal_marks:
        raise LabelError(f"{origin}: {text!r} could be thousands or a decimal: write it as m:ss")
    match = _TIME.fullmatch(text)
    if match:
        hours, minutes, seconds = (
            float((part or "0").replace(",", ".")) for part in match.groups()
        )
        if (not match[2] or seconds < 60) and (not match[1] or minutes < 60):
            return 3600 * hours + 60 * minutes + seconds
    raise LabelError(f"{origin}: {text!r} is not a time: write seconds (75.5) or m:ss (1:15.5)")
