"""What each edit does to one recording's entries. None puts background over a target."""

from collections.abc import Sequence
from dataclasses import replace

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.labelling.spans import Span, edge_at, without
from k2dnmf_ros.recordings.labels.document import Entry
from k2dnmf_ros.recordings.labels.rows import BACKGROUND, IGNORE, ROUNDING

Entries = Sequence[Entry]


def spans_of(entries: Entries, *labels: str) -> list[Span]:
    """List the stretches that have one of these labels."""
    return [(each.start, each.end) for each in entries if not each.box and each.label in labels]


def unlabelled(entries: Entries, span: Span) -> list[Span]:
    """Return the time that no row speaks of. A box outside its target's stretches has its own."""
    covered = [(each.start, each.end) for each in entries if not each.box]
    for label in {each.label for each in entries if each.box}:
        own = spans_of(entries, label)
        covered += [
            _around(each)
            for each in entries
            if each.box and each.label == label and not _covers(own, each.start)
        ]
    return without([span], covered)


def mark(entries: Entries, stretch: Entry) -> list[Entry]:
    """Lay a stretch down. It joins those of its label that it meets, and replaces its opposite."""
    span = stretch.start, stretch.end
    if stretch.label == BACKGROUND:
        for target in {each.label for each in entries} - {BACKGROUND, IGNORE}:
            entries = erase(entries, target, span)
    elif stretch.label != IGNORE:
        entries = erase(entries, BACKGROUND, span)

    def meets(other: Entry) -> bool:
        is_alike = not other.box and other.label == stretch.label
        return is_alike and other.start <= stretch.end and stretch.start <= other.end

    # A note is about its own row's time, so such a row is joined to no other.
    joined = [each for each in entries if meets(each) and not (each.notes or stretch.notes)]
    start, end = (
        min(each.start for each in (stretch, *joined)),
        max(each.end for each in (stretch, *joined)),
    )
    model = stretch if stretch.source or not joined else joined[0]
    rest = [each for each in entries if not any(each is other for other in joined)]
    noted = [] if stretch.notes else spans_of(rest, stretch.label)
    return rest + [replace(model, start=a, end=b) for a, b in without([(start, end)], noted)]


def erase(entries: Entries, label: str, span: Span) -> list[Entry]:
    """Take a label, and its boxes, off a span."""
    left = []
    for each in entries:
        if each.label != label:
            left.append(each)
        elif each.box:
            left += [] if _covers([span], each.start) else [each]
        elif each.end <= span[0] or span[1] <= each.start:
            left.append(each)
        else:
            pieces = without([(each.start, each.end)], [span])
            left += [replace(each, start=start, end=end) for start, end in pieces]
    return left


def move(entries: Entries, stretch: Entry, span: Span) -> list[Entry]:
    """Give a stretch new edges. A box that it leaves behind goes, as the target is not there."""
    found, rest = take(entries, stretch)
    return _without_strays(mark(rest, replace(found, start=span[0], end=span[1])), found)


def delete(entries: Entries, entry: Entry) -> list[Entry]:
    """Remove a box, or a stretch with its boxes."""
    found, rest = take(entries, entry)
    return _without_strays(rest, found)


def split(entries: Entries, stretch: Entry, time: float) -> list[Entry]:
    """Cut a stretch in two."""
    found, rest = take(entries, stretch)
    if not found.start < time < found.end:
        raise LabelError("move the playhead into the stretch to split it there")
    return [*rest, replace(found, end=time), replace(found, start=time)]


def fill(entries: Entries, recording: str, spans: Sequence[Span]) -> list[Entry]:
    """Make the unlabelled parts of these spans background."""
    for start, end in [gap for span in spans for gap in unlabelled(entries, span)]:
        entries = mark(entries, Entry(recording, start, end, BACKGROUND))
    return list(entries)


def add_box(entries: Entries, box: Entry, sample: Span) -> list[Entry]:
    """Add a box. If its target has no stretch there, one is laid over the `sample`."""
    if not _covers(spans_of(entries, box.label), box.start):
        end = max(sample[1], edge_at(box.start + 0.011))
        entries = mark(entries, Entry(box.recording, sample[0], end, box.label))
    return [*entries] if box in entries else [*entries, box]


def take(entries: Entries, wanted: Entry) -> tuple[Entry, list[Entry]]:
    """Return the entry that means this, and the others."""
    alike = [each for each in entries if each == wanted]
    if not alike:
        raise LabelError(
            f"that {'box' if wanted.box else 'stretch'} of {wanted.label} has been changed in "
            "another tab or program, so it was left as it is now"
        )
    found = next((each for each in alike if each.notes == wanted.notes), alike[0])
    return found, [each for each in entries if each is not found]


def _without_strays(entries: Entries, gone: Entry) -> list[Entry]:
    bare = without([(gone.start, gone.end)], spans_of(entries, gone.label))
    return [
        each
        for each in entries
        if not (each.box and each.label == gone.label and _covers(bare, each.start))
    ]


def _covers(spans: Sequence[Span], time: float) -> bool:
    return any(start <= time < end for start, end in spans)


def _around(box: Entry) -> Span:
    return edge_at(box.start - ROUNDING), edge_at(box.start + ROUNDING + 0.01)
