"""A contact sheet of time-stamped thumbnails, from which the labels file is written."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.outputs import Kind
from k2dnmf_ros.recordings.recording import clock_text
from k2dnmf_ros.recordings.survey import THUMBNAIL_SIZE, Survey

_ACROSS = 10
_MARGIN, _CAPTION, _TITLE = 4, 22, 38
_CELL = THUMBNAIL_SIZE[0] + _MARGIN
_WIDTH = _ACROSS * _CELL + _MARGIN
_USUAL_COUNT, MOST_THUMBNAILS = 120, 1000
_SPACINGS = (0.25, 0.5, 1, 2, 5, 10, 15, 30, 60)


def _is_sheet(file: Path) -> bool:
    """Know a sheet by its odd width, its white edges and the lack of any editor's metadata."""
    with Image.open(file, formats=["PNG"]) as image:
        if image.width != _WIDTH or image.mode != "RGB" or image.info:
            return False
    pixels = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
    return pixels is not None and bool(min(pixels[:, 0].min(), pixels[-_MARGIN:].min()) == 255)


SHEET = Kind("a contact sheet", _is_sheet)


def thumbnail_spacing(duration: float, wanted: float | None) -> float:
    """Choose round seconds between thumbnails that keep the sheet a viewable size."""
    if wanted:
        return max(wanted, duration / MOST_THUMBNAILS)
    fitting = (spacing for spacing in _SPACINGS if duration / spacing <= _USUAL_COUNT)
    return next(fitting, duration / _USUAL_COUNT)


def contact_sheet(surveys: Sequence[Survey]) -> bytes:
    """Draw every camera under its name, as one PNG."""
    strips = []
    for survey in surveys:
        strips.append(_text(_TITLE, survey.name.encode("ascii", "replace").decode()[-140:], 0.7))
        for first in range(0, len(survey.thumbnails), _ACROSS):
            row = survey.thumbnails[first : first + _ACROSS]
            pictures = _text(max(len(picture) for _, picture in row), "", 1)
            captions = _text(_CAPTION, "", 1)
            for column, (time, picture) in enumerate(row):
                left = _MARGIN + column * _CELL
                pictures[: len(picture), left : left + picture.shape[1]] = np.atleast_3d(picture)
                _write(captions, clock_text(time), left, 0.5)
            strips += [captions, pictures]
    return cv2.imencode(".png", np.vstack([*strips, _text(_MARGIN, "", 1)]))[1].tobytes()


def _text(height: int, text: str, scale: float) -> Array:
    strip = np.full((height, _WIDTH, 3), 255, np.uint8)
    _write(strip, text, _MARGIN, scale)
    return strip


def _write(strip: Array, text: str, left: int, scale: float) -> None:
    corner = left, len(strip) - 5
    cv2.putText(strip, text, corner, cv2.FONT_HERSHEY_DUPLEX, scale, (0, 0, 0), 1, cv2.LINE_AA)
