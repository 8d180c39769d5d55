"""Text for the debug image. OpenCV's own fonts know only ASCII, and a name may be in any script."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from k2dnmf_ros.arrays import Array

HEIGHT = 20
_BASELINE, _FONT, _SCALE = 15, cv2.FONT_HERSHEY_DUPLEX, 0.5
_FONT_FILES = ("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "FreeSerif.ttf")
_NO_CHARACTER = "\uffff"


def lettering(text: str) -> Array | None:
    """Return a line of text as a uint8 mask, or None if no installed font has its letters."""
    text = " ".join(text.split())
    return ascii_lettering(text) if text.isascii() else _in_a_font(text)


def ascii_lettering(text: str) -> Array:
    """Return a line of ASCII text as a uint8 mask."""
    mask = np.zeros((HEIGHT, cv2.getTextSize(text, _FONT, _SCALE, 1)[0][0] + 1), np.uint8)
    return cv2.putText(mask, text, (0, _BASELINE), _FONT, _SCALE, (255,), 1, cv2.LINE_AA)


@lru_cache(maxsize=64)
def _in_a_font(text: str) -> Array | None:
    for font in _installed_fonts():
        missing = _drawn(_NO_CHARACTER, font)
        if not any(np.array_equal(_drawn(letter, font), missing) for letter in set(text)):
            return _drawn(text, font)
    return None


def _installed_fonts() -> Iterator[ImageFont.FreeTypeFont]:
    for name in _FONT_FILES:
        with suppress(OSError):
            yield ImageFont.truetype(name, _BASELINE)


def _drawn(text: str, font: ImageFont.FreeTypeFont) -> Array:
    image = Image.new("L", (int(font.getlength(text)) + 1, HEIGHT))
    ImageDraw.Draw(image).text((0, _BASELINE), text, 255, font, anchor="ls")
    return np.array(image)
