"""A sample's time, written so that a labels file selects that very sample with it.

It is rounded down, since a stretch that starts any later than a sample misses it.
"""

import math


def time_text(seconds: float) -> str:
    """Write m:ss.sss, without needless zeros."""
    minutes, thousandths = divmod(math.floor(max(seconds, 0) * 1000 + 1e-6), 60_000)
    if 60 * minutes + thousandths / 1000 > seconds > 0:  # As the labels file adds it up.
        minutes, thousandths = divmod(60_000 * minutes + thousandths - 1, 60_000)
    return f"{minutes}:{thousandths / 1000:06.3f}".removesuffix("0").removesuffix("0")


def time_number(seconds: float) -> float:
    """Return seconds to six decimals."""
    millionths = round(seconds * 10**6)
    return (millionths - (millionths / 10**6 > seconds)) / 10**6
