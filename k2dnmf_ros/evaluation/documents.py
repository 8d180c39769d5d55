"""Self-contained HTML pages and CSV tables, in which users' text stays text."""

import base64
import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import cv2
import jinja2
from matplotlib.figure import Figure

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.outputs import Kind
from k2dnmf_ros.recordings.recording import clock_text

_OUR_PAGE = re.compile(rb'<!DOCTYPE html>\n<html lang="en">\n<head>\n(<meta .*\n)*<title>K2DNMF ')


def _is_report(file: Path) -> bool:
    with file.open("rb") as stream:
        return bool(_OUR_PAGE.match(stream.read(1000)))


REPORT = Kind("a report", _is_report)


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


def write_page(path: Path, template: str, **values: Any) -> None:
    """Fill one of the package's templates, escaping every value."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("k2dnmf_ros"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"clock": clock_text, "figure": figure_text, "uri": _data_uri}
    page = environment.get_template(template).render(**values)
    write_atomically(path, page.encode(errors="replace"))


def figure_text(value: float | None, style: str) -> str:
    """Format a figure that may be unknown."""
    return "n/a" if value is None else format(value, style)


def png(figure: Figure) -> bytes:
    """Render a figure."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110, pil_kwargs={"compress_level": 2})
    return buffer.getvalue()


def _data_uri(picture: Figure | Array) -> str:
    if isinstance(picture, Figure):
        kind, content = "png", png(picture)
    else:
        kind, content = "jpeg", cv2.imencode(".jpg", picture)[1].tobytes()
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
