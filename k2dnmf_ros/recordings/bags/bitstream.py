"""The little of H.264 and H.265 that it takes to tell them apart and to find their keyframes."""

import re
from dataclasses import dataclass

START_CODES = (b"\0\0\1", b"\0\0\0\1")


@dataclass(frozen=True)
class Codec:
    """Patterns that match at the start code of a NAL unit."""

    name: str
    picture: re.Pattern[bytes]
    """The first slice of a picture."""
    later_slice: re.Pattern[bytes]
    keyframe: re.Pattern[bytes]
    open_keyframe: re.Pattern[bytes]
    """A keyframe that may be followed by pictures which need earlier ones."""
    parameters: re.Pattern[bytes]
    """The sequence's parameter set, without which nothing can be decoded."""


def _codec(name: str, *units: bytes) -> Codec:
    return Codec(name, *(re.compile(rb"\x00\x00\x01" + unit) for unit in units))


_H264_SLICE, _H265_SLICE = rb"[\x01\x21\x41\x61\x25\x45\x65]", rb"[\x00-\x2b][\x01-\x07]"
_FIRST, _LATER = rb"[\x80-\xff]", rb"[\x00-\x7f]"
H264 = _codec(
    "h264",
    _H264_SLICE + _FIRST,
    _H264_SLICE + _LATER,
    rb"[\x25\x45\x65]",
    rb"\x06\x06",  # A message that marks a recovery point.
    rb"[\x27\x47\x67]",
)
H265 = _codec(
    "hevc", _H265_SLICE + _FIRST, _H265_SLICE + _LATER, rb"[\x26\x28]", rb"[\x20-\x24\x2a]", b"\x42"
)
_H265_UNIT = re.compile(rb"\x00{2,3}\x01[\x00\x02\x10\x12\x26\x28\x2a\x40\x42\x44\x46\x4e]\x01")


def codec_of(data: bytes) -> Codec | None:
    """Tell the codec from a message's bytes, as drivers name it in many ways or not at all."""
    if not data.startswith(START_CODES):
        return None
    return H265 if _H265_UNIT.match(data) else H264
