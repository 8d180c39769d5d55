"""Spans of time. Each includes its start and not its end, as a row of labels does."""

import math
from collections.abc import Iterable

Span = tuple[float, float]


def edge_at(time: float) -> float:
    """Return the round time at which a stretch begins if this is its first sample."""
    hundredths = math.floor(time * 100 + 1e-6)
    return (hundredths - (hundredths / 100 > time)) / 100


def without(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """Return what is left of each span once the holes are cut out."""
    left, ordered = [], sorted(holes)
    for start, end in spans:
        for hole_start, hole_end in ordered:
            if hole_start >= end:
                break
            if hole_end > max(start, hole_start):
                if hole_start > start:
                    left.append((start, hole_start))
                start = hole_end
        if start < end:
            left.append((start, end))
    return left


def within(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """Return the parts of each span that the others cover."""
    return without(spans, without([(-math.inf, math.inf)], others))
