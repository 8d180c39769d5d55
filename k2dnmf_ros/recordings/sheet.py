"""A contact sheet of time-stamped thumbnails, from which the labels file is written."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.outputs import Kind
from k2dnmf_ros.recordings.recording import Recording, clock_text
from k2dnmf_ros.recordings.survey import THUMBNAIL_SIZE, Survey

_ACROSS = 10
_MARGIN, _CAPTION, _TITLE = 4, 22, 38
_CELL = THUMBNAIL_SIZE[0] + _MARGIN
_WIDTH = _ACROSS * _CELL + _MARGIN
_USUAL_COUNT, MOST_THUMBNAILS = 120, 1000
_NAME_IN_TITLE, _NAME_IN_CAPTION = 140, 17
_SPACINGS = (0.25, 0.5, 1, 2, 5, 10, 15, 30, 60)

_Cell = tuple[str, Array]
"""A caption and its thumbnail."""


def _is_sheet(file: Path) -> bool:
    """Know a sheet by its odd width, its white edges and the lack of any editor's metadata."""
    with Image.open(file, formats=["PNG"]) as image:
        if image.width != _WIDTH or image.mode != "RGB" or image.info:
            return False
    pixels = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
    return pixels is not None and bool(min(pixels[:, 0].min(), pixels[-_MARGIN:].min()) == 255)


SHEET = Kind("a contact sheet", _is_sheet)


def thumbnail_share(recordings: int, cameras: int) -> int:
    """Divide the sheet's thumbnails among recordings, and each one's among its cameras."""
    share = max(MOST_THUMBNAILS // recordings // cameras, 1)
    return share if share < _ACROSS else share - share % _ACROSS


def thumbnail_spacing(recording: Recording, wanted: float | None, share: int) -> float:
    """Choose round seconds between thumbnails that keep the sheet a viewable size."""
    # A long pause has nothing to show.
    filmed = min(recording.duration, 2 * recording.frame_count * recording.period)
    if wanted:
        return max(wanted, filmed / share)
    count = min(share, _USUAL_COUNT)
    return next((spacing for spacing in _SPACINGS if filmed / spacing <= count), filmed / count)


def contact_sheet(surveys: Sequence[Survey]) -> bytes:
    """Draw every camera under its name, as one PNG. Very many cameras share the rows."""
    rows: list[tuple[str, list[_Cell]]] = []
    if len(surveys) > MOST_THUMBNAILS // _ACROSS:
        cells = [
            (f"{_ascii(survey.path.name, _NAME_IN_CAPTION)} {clock_text(time)}", picture)
            for survey in surveys
            for time, picture in survey.thumbnails
        ]
        rows = [("", row) for row in _in_rows(cells)]
    else:
        for survey in surveys:
            cells = [(clock_text(time), picture) for time, picture in survey.thumbnails]
            title = _ascii(survey.name, _NAME_IN_TITLE)
            rows += [("" if n else title, row) for n, row in enumerate(_in_rows(cells))]

    heights = [
        _TITLE * bool(title) + _CAPTION + max(len(picture) for _, picture in row)
        for title, row in rows
    ]
    sheet = np.full((sum(heights) + _MARGIN, _WIDTH, 3), 255, np.uint8)
    for (title, row), strip in zip(rows, np.split(sheet, np.cumsum(heights)), strict=False):
        if title:
            _write(strip[:_TITLE], title, 0.7)
        for column, (caption, picture) in enumerate(row):
            cell = strip[_TITLE * bool(title) :, column * _CELL :][:, :_CELL]
            _write(cell[:_CAPTION], caption, 0.5 if len(caption) < _NAME_IN_CAPTION else 0.4)
            place = cell[_CAPTION:, _MARGIN:][: len(picture), : picture.shape[1]]
            place[:] = np.atleast_3d(picture)
    return cv2.imencode(".png", sheet)[1].tobytes()


def _in_rows(cells: list[_Cell]) -> list[list[_Cell]]:
    return [cells[first : first + _ACROSS] for first in range(0, len(cells), _ACROSS)]


def _ascii(name: str, length: int) -> str:
    return name.encode("ascii", "replace").decode()[-length:]


def _write(area: Array, text: str, scale: float) -> None:
    corner = _MARGIN, len(area) - 5
    cv2.putText(area, text, corner, cv2.FONT_HERSHEY_DUPLEX, scale, (0, 0, 0), 1, cv2.LINE_AA)
