"""What the page can ask for. Each command takes its JSON, and returns what to tell the user."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.labelling import edits
from k2dnmf_ros.labelling.editor import Step
from k2dnmf_ros.labelling.edits import Entries
from k2dnmf_ros.labelling.review import DISPUTE, Finding, accept
from k2dnmf_ros.labelling.sample_labels import placed, span_of
from k2dnmf_ros.labelling.session import Clip, Session
from k2dnmf_ros.labelling.spans import Span, without
from k2dnmf_ros.recordings.labels.document import Entry
from k2dnmf_ros.recordings.labels.names import clean_name
from k2dnmf_ros.recordings.labels.rows import BACKGROUND

Json = Mapping[str, Any]
COMMANDS: dict[str, Callable[[Session, Json], Json | None]] = {}


def _command(function: Callable[[Session, Json], Json | None]) -> None:
    COMMANDS[function.__name__.removeprefix("_")] = function


@_command
def _mark(session: Session, asked: Json) -> Json:
    clip = _clip(session, asked)
    stretch = Entry(clip.key, *_span(clip, asked), clean_name(asked["label"]))
    return _edit(session, clip, f"Marked {stretch.label}", lambda old: edits.mark(old, stretch))


@_command
def _move(session: Session, asked: Json) -> Json:
    clip = _clip(session, asked)
    entry, span = _entry(clip, asked["entry"]), _span(clip, asked)
    return _edit(session, clip, f"Moved {entry.label}", lambda old: edits.move(old, entry, span))


@_command
def _split(session: Session, asked: Json) -> Json:
    clip = _clip(session, asked)
    entry, time = _entry(clip, asked["entry"]), float(asked["time"])
    return _edit(session, clip, f"Split {entry.label}", lambda old: edits.split(old, entry, time))


@_command
def _delete(session: Session, asked: Json) -> Json:
    clip = _clip(session, asked)
    entry = _entry(clip, asked["entry"])
    title = f"Deleted {'a box of ' * bool(entry.box)}{entry.label}"
    return _edit(session, clip, title, lambda old: edits.delete(old, entry))


@_command
def _fill(session: Session, asked: Json) -> Json:
    clip = _clip(session, asked)
    title = "Made the rest background"
    return _edit(session, clip, title, lambda old: edits.fill(old, clip.key, [(0, clip.end)]))


@_command
def _box(session: Session, asked: Json) -> Json:
    clip = _clip(session, asked)
    box = Entry(clip.key, 0, 0, clean_name(asked["label"]), _edges(asked["box"]))
    with session.viewer.reel(clip.index) as reel:
        if not (still := reel.first_from(float(asked["time"]))):
            raise LabelError("there is no sample at that time")
        box, sample = placed(reel, still, box), span_of(reel, still)
    return _edit(session, clip, f"Boxed {box.label}", lambda old: edits.add_box(old, box, sample))


@_command
def _adjust(session: Session, asked: Json) -> Json:
    clip = _clip(session, asked)

    def change(entries: Entries) -> Entries:
        found, rest = edits.take(entries, _entry(clip, asked["entry"]))
        return [*rest, replace(found, box=_edges(asked["box"]))]

    return _edit(session, clip, f"Adjusted a box of {asked['entry']['label']}", change)


@_command
def _accept(session: Session, asked: Json) -> Json:
    clip, finding = _finding(session, asked)
    title = f"Labelled {' and '.join(finding.model_says) or BACKGROUND}, as the model has it"
    return _edit(session, clip, title, lambda old: accept(old, finding))


@_command
def _reject(session: Session, asked: Json) -> Json:
    """Keep the labels of a dispute. A proposal's time is background, if nothing else claims it."""
    clip, finding = _finding(session, asked)
    review, span = session.trainer.review, (finding.start, finding.end)
    assert review
    if finding.kind == DISPUTE:
        review.dismiss(finding, [span])
        return {"said": "Kept the labels"}
    others = [(each.start, each.end) for each in session.findings(clip) if each != finding]
    free = without([span], others)
    title = f"Rejected {finding.target}, and marked background"
    answer = _edit(session, clip, title, lambda old: edits.fill(old, clip.key, free))
    background = edits.spans_of(session.editor.entries(clip.key), BACKGROUND)
    review.dismiss(finding, without([span], background))
    return answer or {"said": f"Rejected {finding.target}"}


@_command
def _undo(session: Session, _: Json) -> Json:
    return _shifted(session, "Undo", session.editor.undo())


@_command
def _redo(session: Session, _: Json) -> Json:
    return _shifted(session, "Redo", session.editor.redo())


@_command
def _add_target(session: Session, asked: Json) -> Json:
    return {"target": session.editor.add_target(asked["name"])}


@_command
def _rename_target(session: Session, asked: Json) -> Json:
    return {"target": session.editor.rename(asked["label"], asked["name"])}


COMMANDS.update(
    remove_target=lambda session, asked: session.editor.remove_target(asked["label"]),
    restore=lambda session, _: session.editor.restore(),
    keep_file=lambda session, _: session.editor.forget_overwritten(),
    train=lambda session, _: session.trainer.train(),
    cancel=lambda session, _: session.trainer.cancel(),
)


def _edit(session: Session, clip: Clip, title: str, change: Callable[[Entries], Entries]) -> Json:
    """Save a change, and own up to what it took from other lanes."""
    if not (step := session.editor.edit(title, clip.key, change)):
        return {}
    boxes = sum(bool(each.box) for each in step.removed) - sum(bool(e.box) for e in step.added)
    if boxes > 0 and not all(each.box for each in step.removed):
        title += f", and removed {boxes} {'box' if boxes == 1 else 'boxes'} there"
    return {"said": title}


def _shifted(session: Session, word: str, step: Step | None) -> Json:
    if not step:
        return {}
    keys = {each.recording for each in (*step.removed, *step.added)}
    names = [clip.path.name for clip in session.clips if keys == {clip.key}]
    where = f" in {names[0]}" if names and len(session.clips) > 1 else ""
    return {"said": f"{word}: {step.title}{where}"}


def _clip(session: Session, asked: Json) -> Clip:
    return dict(enumerate(session.clips))[asked["recording"]]


def _span(clip: Clip, asked: Json) -> Span:
    start, end = max(float(asked["start"]), 0), min(float(asked["end"]), clip.end)
    if not start < end:
        raise LabelError("a stretch must end after it starts, within the recording")
    return start, end


def _entry(clip: Clip, asked: Json) -> Entry:
    box = asked.get("box")
    return Entry(clip.key, asked["start"], asked["end"], asked["label"], box and tuple(box))


def _edges(box: list[float]) -> tuple[float, float, float, float]:
    if not all(map(math.isfinite, box)):
        raise ValueError("a box's edges must be numbers")
    left, top, right, bottom = (round(min(max(edge, 0), 1), 4) for edge in box)
    return left, top, right, bottom


def _finding(session: Session, asked: Json) -> tuple[Clip, Finding]:
    clip = _clip(session, asked)
    for finding in session.findings(clip):
        if all(getattr(finding, key) == asked[key] for key in ("kind", "target", "start", "end")):
            return clip, finding
    raise LabelError("that finding has been settled or changed meanwhile")
