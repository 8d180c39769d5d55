"""Proposals, and what accepting and rejecting them writes."""

from dataclasses import asdict
from types import SimpleNamespace

import pytest

from k2dnmf_ros.labelling.commands import COMMANDS
from k2dnmf_ros.labelling.review import Review
from k2dnmf_ros.labelling.scores import Score, Scores, sightings
from k2dnmf_ros.labelling.session import open_session
from k2dnmf_ros.settings import TrainingSettings


@pytest.fixture
def session(folder):
    labels = folder / "labels.csv"
    labels.write_text("recording,start,end,label\nrun1,0,3,gate\nrun1,12,20,background\n")
    with open_session([folder / "run1"], labels, None, "", TrainingSettings()) as opened:
        yield opened


def propose(session):
    """Let a model see the gate from 2 to 8 s, and the buoy from 6 to 14 s."""
    editor, [clip] = session.editor, session.clips
    review = Review(SimpleNamespace(targets=("Gate", "buoy")), editor, editor.entries(clip.key), 0)
    review.scores[clip.key] = Scores(sightings=[(0, (2, 8), 1), (1, (6, 14), 1)])
    session.trainer.review = review


def proposed(session):
    return [(each.target, each.start, each.end) for each in session.findings(session.clips[0])]


def settle_first(session, command):
    COMMANDS[command](session, asdict(session.findings(session.clips[0])[0]) | {"recording": 0})
    return [(each.label, each.start, each.end) for each in session.editor.store.document.entries]


def test_accepting_one_target_hides_no_other_and_follows_a_new_name(session):
    propose(session)
    session.editor.rename("gate", "arch")
    assert proposed(session) == [("arch", 3, 8), ("buoy", 6, 12)]
    assert settle_first(session, "accept") == [("arch", 0, 8), ("background", 12, 20)]
    assert proposed(session) == [("buoy", 6, 12)]
    assert settle_first(session, "reject") == [("arch", 0, 8), ("background", 8, 20)]
    assert proposed(session) == []


def test_rejecting_one_target_leaves_the_time_of_another_open(session):
    propose(session)
    assert ("background", 3, 6) in settle_first(session, "reject")
    assert proposed(session) == [("buoy", 6, 12)]


def test_a_proposal_spans_the_samples_that_raised_the_flag():
    degrees, flags = "0100111011000", "0000011111100"
    scores = [
        Score(time, (float(degree),), (flag == "1",))
        for time, (degree, flag) in enumerate(zip(degrees, flags, strict=True))
    ]
    assert list(sightings(scores, 13)) == [(0, (4, 10), 1)]


def test_stopping_the_training_writes_no_model(session):
    session.trainer.train()
    session.trainer.cancel()
    job = session.trainer.job
    assert (job.activity, job.error, session.trainer.output.exists()) == ("", "", False)
