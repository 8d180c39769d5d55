"""A sample's time, written so that a labels file selects that very sample with it."""

import math


def time_text(seconds: float) -> str:
    """Write m:ss.sss, never later than the time: a stretch that starts later would miss it."""
    minutes, thousandths = divmod(math.floor(max(seconds, 0) * 1000 + 1e-6), 60_000)
    if 60 * minutes + thousandths / 1000 > seconds > 0:  # As the labels file adds it up.
        minutes, thousandths = divmod(60_000 * minutes + thousandths - 1, 60_000)
    return f"{minutes}:{thousandths / 1000:06.3f}".removesuffix("0").removesuffix("0")
