"""What the page is told, as JSON."""

import base64
from dataclasses import asdict
from typing import Any

from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.errors import LabelError, RecordingError
from k2dnmf_ros.labelling.edits import unlabelled
from k2dnmf_ros.labelling.reel import Reel, Still, just_after
from k2dnmf_ros.labelling.sample_labels import labels_of
from k2dnmf_ros.labelling.scores import Score, Scores, score_at
from k2dnmf_ros.labelling.session import Clip, Session
from k2dnmf_ros.labelling.spans import edge_at
from k2dnmf_ros.recordings.footage import Footage
from k2dnmf_ros.recordings.labels.document import Entry
from k2dnmf_ros.training.description import boxes_text
from k2dnmf_ros.training.verdicts import verdicts

Json = dict[str, Any]
_MOST_PROBLEMS = 20


def state(session: Session) -> Json:
    """Describe the labels, the job and the model."""
    editor, job = session.editor, session.trainer.job
    store, keys = editor.store, {clip.key for clip in session.clips}
    faults = sorted(store.document.faults, key=lambda fault: fault[0].line)
    problems = [f"line {origin.line}: {message}" for origin, message in faults]
    for clip in session.clips:
        rows = tuple(each.as_row(store.path) for each in editor.entries(clip.key))
        try:
            Footage(clip.path, rows).check_within(clip.end)
        except LabelError as error:
            problems += str(error).replace(f"{store.path} line", "line").splitlines()
    return {
        "identity": session.identity,
        "file": {
            "name": store.path.name,
            "path": str(store.path.absolute()),
            "unreadable": store.unreadable,
            "problems": problems[:_MOST_PROBLEMS],
            "problemCount": len(problems),
            "outsideChanges": editor.outside_changes,
            "overwritten": sum(map(len, editor.overwritten())),
            "otherRecordings": len({each.recording for each in store.document.entries} - keys),
        },
        "targets": editor.targets,
        "undo": editor.done[-1].title if editor.done else "",
        "redo": editor.undone[-1].title if editor.undone else "",
        "recordings": [_recording(session, clip) for clip in session.clips],
        "job": {
            "activity": job.activity,
            "stage": job.stage,
            "fraction": round(job.fraction, 2),
            "error": job.error,
            "notes": list(dict.fromkeys(job.notes[:])),
        },
        "output": str(session.trainer.output),
        "model": _model(session),
    }


def sample(session: Session, clip: Clip, way: str, time: float) -> Json:
    """Describe the sample `from`, `after` or `before` a time, or else the nearest that there is."""
    entries = session.editor.entries(clip.key)
    still = session.viewer.look(clip.index, lambda reel: _find(reel, way, time))
    annotation, boxes = session.viewer.look(clip.index, lambda r: labels_of(r, still, entries))
    session.viewer.showing(still.time)
    return {
        "time": still.time,
        "edge": edge_at(still.time),
        "picture": f"data:image/jpeg;base64,{base64.b64encode(still.jpeg).decode()}",
        "isLabelled": annotation.is_labelled,
        "isIgnored": annotation.is_ignored,
        "targets": sorted(annotation.targets),
        "boxes": list(map(_entry, boxes)),
        "seen": _seen(session, clip, still.time),
    }


def curves(session: Session, clip: Clip) -> Json:
    """Give each target's degrees over time: held out where they can be, and live."""
    if not (review := session.trainer.review):
        return {}
    scores = review.scores.get(clip.key, Scores())

    def curve(samples: list[Score], index: int) -> list[tuple[float, float]]:
        return [(round(each.time, 3), round(each.degrees[index], 3)) for each in samples[:]]

    return {
        review.lane(name): {
            "heldOut": curve(scores.held_out, index),
            "live": curve(scores.live, index),
        }
        for index, name in enumerate(review.model.targets)
    }


def _find(reel: Reel, way: str, time: float) -> Still:
    if way == "before":
        still = reel.last_before(time) or reel.first_from(0)
    else:
        start = {"from": time, "after": just_after(time)}[way]
        still = reel.first_from(start) or reel.last_before(start)
    if not still:
        raise RecordingError(f"{reel.recording.name} has no usable frame")
    return still


def _recording(session: Session, clip: Clip) -> Json:
    entries = sorted(session.editor.entries(clip.key), key=lambda each: each.start)
    names = [each.path.resolve().name for each in session.clips]
    review = session.trainer.review
    return {
        "name": names[clip.index] if names.count(names[clip.index]) == 1 else str(clip.path),
        "path": str(clip.path),
        "end": clip.end,
        "period": clip.period,
        "stretches": [_entry(each) for each in entries if not each.box],
        "boxes": [_entry(each) for each in entries if each.box],
        "unlabelled": unlabelled(entries, (0, clip.end)),
        "findings": [asdict(each) | {"recording": clip.index} for each in session.findings(clip)],
        "scored": len(review.scores.get(clip.key, Scores()).live) if review else 0,
    }


def _entry(entry: Entry) -> Json:
    note = "; ".join(entry.notes)
    return {name: getattr(entry, name) for name in ("label", "start", "end", "box")} | {
        "note": note
    }


def _model(session: Session) -> Json | None:
    trainer = session.trainer
    if not (review := trainer.review):
        return None
    graded = zip(verdicts(review.model), review.model.provenance.held_out, strict=True)
    return {
        "number": trainer.reviews,
        "isSaved": trainer.is_saved,
        "isHeldOut": review.is_held_out,
        "isScored": review.is_scored,
        "isStale": set(review.labels) != set(session.editor.store.document.entries),
        "limit": STANDARD_LIMIT,
        "verdicts": [
            asdict(verdict)
            | {
                "target": review.lane(verdict.target),
                "hitRate": held_out.hit_rate,
                "falseAlarmRate": held_out.false_alarm_rate,
                "boxes": boxes_text(held_out.boxes) if held_out.boxes else "",
            }
            for verdict, held_out in graded
        ],
    }


def _seen(session: Session, clip: Clip, time: float) -> list[Json]:
    if not (review := session.trainer.review):
        return []
    scores = review.scores.get(clip.key, Scores())
    held_out, live = score_at(scores.held_out, time), score_at(scores.live, time)
    if not (shown := held_out or live):
        return []
    return [
        {
            "target": review.lane(name),
            "degree": degree,
            "isHeldOut": bool(held_out),
            "place": live.places[index] if live and degree >= STANDARD_LIMIT else None,
        }
        for index, (name, degree) in enumerate(
            zip(review.model.targets, shown.degrees, strict=True)
        )
    ]
