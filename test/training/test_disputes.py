from dataclasses import replace

import numpy as np
import pytest

from k2dnmf_ros.model.provenance import HeldOut
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.disputes import disputes_in, find_disputes
from k2dnmf_ros.training.findings import dispute_lines
from k2dnmf_ros.training.fit import fit_model
from k2dnmf_ros.training.recipe import Recipe
from k2dnmf_ros.training.verdicts import verdicts
from support.props import run

NAMES = {"g": {"gate"}, "b": {"buoy"}, ".": set()}


def disputes(labels, seen):
    """A character a second. A space is unlabelled; `?` is just under the limit for the gate."""
    times = [time for time, label in enumerate(labels) if label != " "]
    examples = [
        Example(None, frozenset(NAMES[labels[time]]), 0, time, None, f"run/{time}.png")
        for time in times
    ]
    degrees = {"g": (0.99, 0.02), "b": (0.02, 0.99), ".": (0.02, 0.02), "?": (0.75, 0.02)}
    held_out = np.array([degrees[seen[time]] for time in times])
    return disputes_in(Dataset(examples, ("gate", "buoy")), held_out)


@pytest.mark.parametrize(
    ("labels", "seen", "expected"),
    [
        ("gggggggg....", "gg.ggg.g..g.", []),
        ("gggggggg....", "gg?????g....", []),
        ("....gggg....", "...gggggg...", []),
        ("gggggggggggg", "gg...g....gg", [(2, 10)]),
        ("gggg............", "g.....gggggg....", [(6, 12), (1, 4)]),
        ("gggg      gggg", "....      ....", [(0, 4), (10, 14)]),
    ],
)
def test_only_lasting_and_plain_disagreement_is_a_dispute(labels, seen, expected):
    assert [(each.start, each.end) for each in disputes(labels, seen)] == expected


def test_one_prop_labelled_as_another_is_one_dispute():
    _, line = dispute_lines(disputes("..gggg..", "..bbbb.."), ["run"])
    assert line.startswith("  run 0:02.0 to 0:06.0: labelled gate, but the model sees buoy and no")
    assert line.endswith("from the image 2.png")


def test_four_seconds_of_another_prop_are_found_though_every_fold_learns_them():
    recipe = Recipe.of(TrainingSettings(landmarks=96, column_rank=64, iterations=20))
    examples = [
        Example(recipe.framing.fit(frame), frozenset(boxes), 0, time)
        for time, frame, boxes in run()
        if "buoy" not in boxes
    ] + [
        Example(recipe.framing.fit(frame), frozenset(["gate"]), 1, time)
        for time, frame, boxes in run(1, 16, fps=4)
        if set(boxes) == {"buoy"}
    ]
    fit = fit_model(Dataset(examples, ("gate",)), recipe)
    is_wrong = fit.dataset.recordings == 1
    assert len(set(fit.dataset.folds[is_wrong])) == 3
    assert np.median(fit.held_out_degrees[is_wrong]) > 0.8
    worst = find_disputes(fit)[0]
    assert (worst.recording, worst.labels_say, worst.model_says) == (1, ("gate",), ())
    assert (worst.start, worst.end) == pytest.approx((12.1, 16.1))


@pytest.mark.parametrize(
    ("rates", "grade"),
    [
        ((0.95, 0.01, 0.99), "good"),
        ((0.95, 0.05, 0.99), "usable"),
        ((0.6, 0.01, 0.9), "weak"),
        ((0.5, 0.45, 0.55), "failed"),
        ((0.99, None, None), "untested"),
    ],
)
def test_verdicts(model, rates, grade):
    provenance = replace(model.provenance, held_out=(HeldOut(200, 200, *rates, None),))
    assert [each.grade for each in verdicts(replace(model, provenance=provenance))] == [grade]
