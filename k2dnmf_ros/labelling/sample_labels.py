"""One sample's labels, asked of the same annotator that training asks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.labelling.edits import Entries
from k2dnmf_ros.labelling.reel import LOOK_BACK, Reel, Still, just_after
from k2dnmf_ros.labelling.spans import Span, edge_at
from k2dnmf_ros.recordings.bags.stream import BagStream
from k2dnmf_ros.recordings.labels.annotation import Annotation, Annotator
from k2dnmf_ros.recordings.labels.document import Entry
from k2dnmf_ros.recordings.recording import Frame


def labels_of(reel: Reel, still: Still, entries: Entries) -> tuple[Annotation, list[Entry]]:
    """Return what training makes of a sample, and the entries of its boxes."""
    time = still.time
    near = [each for each in entries if each.start < time + 1 and time - 1 < each.end]
    boxes = [each for each in near if each.box]
    stills = [*(reel.between(time - LOOK_BACK, time) if boxes else ()), still]
    own = [box for box in boxes if _annotate(reel, stills, [box]).boxes]
    return _annotate(reel, stills, near), own


def placed(reel: Reel, still: Still, box: Entry) -> Entry:
    """Give a box the first round time at which training hands it to this sample.

    That is the sample's own time, unless the sample before is only a frame away.
    """
    stills = [*reel.between(still.time - LOOK_BACK, still.time), still]
    for hundredths in range(8):
        time = round(edge_at(still.time) + hundredths / 100, 2)
        moved = replace(box, start=time, end=time)
        if _annotate(reel, stills, [moved]).boxes:
            return moved
    raise LabelError("this sample is too close to its neighbours for a box: use the next one")


def span_of(reel: Reel, still: Still) -> Span:
    """Return the stretch that holds this sample and no other."""
    following = reel.first_from(just_after(still.time))
    return edge_at(still.time), edge_at(following.time) if following else end_of(reel)


def end_of(reel: Reel) -> float:
    """Return a round time that is later than every sample, even one at the very end of a bag."""
    if isinstance(reel.recording, BagStream):
        return round(edge_at(reel.recording.duration) + 0.01, 2)
    return round(reel.recording.duration, 2)


def _annotate(reel: Reel, stills: Sequence[Still], entries: Entries) -> Annotation:
    annotator = Annotator("", [each.as_row(Path()) for each in entries], 1 / reel.period)
    return [annotator.at(Frame(each.time, each.stamp, 0, _no_pixels)) for each in stills][-1]


def _no_pixels(_: object) -> NoReturn:
    raise AssertionError("an annotator decodes nothing")
