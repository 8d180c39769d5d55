"""Labels, as a pass over a recording meets them."""

from types import SimpleNamespace

from k2dnmf_ros.recordings.recording import Frame

HEADER = "recording,start,end,label\n"
BOXES = "recording,start,end,label,left,top,right,bottom\n"


def said(footage):
    return [(row.start, row.end, row.label) for row in footage.rows]


def frame_at(time, first_stamp=0):
    stamp = first_stamp + round(time * 1e9)
    return Frame(time, stamp, stamp, None)


def annotator_of(footage, rate=4):
    return footage.annotator(SimpleNamespace(name="run"), rate)


def annotate(footage, times, rate=4, first_stamp=0):
    """Return the annotations of samples at these times, and the warnings."""
    annotator = annotator_of(footage, rate)
    return [annotator.at(frame_at(time, first_stamp)) for time in times], annotator.warnings()


def annotate_images(footage):
    """Return the annotation of each image, and the warnings."""
    with footage.open() as recording:
        annotator = footage.annotator(recording, 1)
        return [annotator.at(frame) for frame in recording.frames()], annotator.warnings()
