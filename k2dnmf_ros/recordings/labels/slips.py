"""Telling a mistyped name (`gtae` beside `gate`) from another target's (`pin` beside `bin`)."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from enum import IntEnum

from k2dnmf_ros.recordings.labels.rows import RESERVED, TARGET

_HABIT = 3
"""Rows on which a name must stand to be believed, though it is one letter from another."""
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
_WORD_BREAK = re.compile(r"(?<=\w)[ _.-]+(?=\w)|_|(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d+$)")


class _Slip(IntEnum):
    NO = 0
    PERHAPS = 1
    SURELY = 2


def find_slips(counts: Mapping[str, int], trusted: Sequence[str]) -> dict[str, str]:
    """Map each likely slip to the name that was meant. `counts` has the rows of each name."""
    believed, slips = [TARGET, *trusted], {}
    for name in sorted(counts, key=lambda name: -counts[name]):
        if name in believed:
            continue
        enough = _Slip.SURELY if counts[name] >= _HABIT else _Slip.PERHAPS
        meant = [word for word in RESERVED if _resembles(name, word)]
        meant += [other for other in believed if _compare(name, other) >= enough]
        if meant:
            slips[name] = meant[0]
        else:
            believed.append(name)
    return slips


def _resembles(name: str, reserved: str) -> bool:
    return SequenceMatcher(None, name.casefold(), reserved).ratio() > 0.8


def _compare(one: str, other: str) -> _Slip:
    """Compare the words that differ, so that `gate a` and `gate b` are as unlike as `a` and `b`."""
    ones, others = (
        [word.casefold() for word in _WORD_BREAK.split(name) if word] for name in (one, other)
    )
    if "".join(ones) == "".join(others):
        return _Slip.SURELY
    if len(ones) != len(others):
        # A slip can move or drop a space, but one more word is another name.
        fewer, more = sorted((ones, others), key=len)
        if set(fewer) <= set(more) or _numbers(ones) != _numbers(others):
            return _Slip.NO
        return _compare_words("".join(ones), "".join(others))
    different = [pair for pair in zip(ones, others, strict=True) if pair[0] != pair[1]]
    if len(different) > 1 or _numbers(ones) != _numbers(others):
        return _Slip.NO
    return _compare_words(*different[0])


def _numbers(words: list[str]) -> list[str]:
    """List the numbers, other than a digit that was hit in the middle of a word."""
    return re.findall(r"\b\d+|\d+\b", " ".join(words))


def _compare_words(one: str, other: str) -> _Slip:
    short, long = sorted((one, other), key=len)
    # In a script without letter case, one character can be a whole word.
    if len(short) < 3 or long.upper() == long:
        return _Slip.NO
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) < len(long):
        if short[at:] != long[at + 1 :]:
            return _Slip.NO
        is_doubled_or_plural = long[at] == long[at - 1 : at] or long[at:] == "s"
        return _Slip.SURELY if is_doubled_or_plural else _Slip.PERHAPS
    if short[at + 1 :] == long[at + 1 :]:
        keys = short[at] + long[at]
        are_neighbours = keys in _KEYBOARD or keys[::-1] in _KEYBOARD
        # Words that rhyme (`cable`, `table`) or are very short differ by a letter honestly.
        return _Slip.PERHAPS if are_neighbours or (at and len(long) > 3) else _Slip.NO
    is_swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return _Slip.SURELY if is_swapped else _Slip.NO
