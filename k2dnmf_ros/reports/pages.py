"""Self-contained HTML pages, in which users' text stays text."""

import base64
import re
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.outputs import Kind
from k2dnmf_ros.recordings.labels.times import time_text
from k2dnmf_ros.reports.figures import png

_OUR_PAGE = re.compile(rb'<!DOCTYPE html>\n<html lang="en">\n<head>\n(<meta .*\n)*<title>K2DNMF ')


def _is_report(file: Path) -> bool:
    with file.open("rb") as stream:
        return bool(_OUR_PAGE.match(stream.read(1000)))


REPORT = Kind("a report", _is_report)


def render_page(template: str, **values: Any) -> str:
    """Fill one of the package's templates, escaping every value."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("k2dnmf_ros"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"time": time_text, "figure": figure_text, "uri": _data_uri}
    return environment.get_template(template).render(**values)


def write_page(path: Path, page: str) -> None:
    """Write a page. A file name that is not UTF-8 gets a question mark."""
    write_atomically(path, page.encode(errors="replace"))


def figure_text(value: float | None, style: str) -> str:
    """Format a figure that may be unknown."""
    return "n/a" if value is None else format(value, style)


def _data_uri(picture: Figure | bytes) -> str:
    kind, content = ("png", png(picture)) if isinstance(picture, Figure) else ("jpeg", picture)
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
