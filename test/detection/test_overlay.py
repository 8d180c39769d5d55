"""The debug image."""

from dataclasses import replace

import numpy as np
import pytest

from k2dnmf_ros.detection import lettering
from k2dnmf_ros.detection.overlay import draw_overlay
from support.bench import Bench
from support.frames import raw
from support.props import props_model, showing

FRAME, BOXES = showing("gate", "buoy")


def overlay(names=("gate", "buoy"), samples=2, crop=(0, 0, 1, 1)):
    model = replace(props_model(), targets=names)
    sample = Bench(model, target=names[0]).feed(raw(FRAME), samples / 4).samples[-1]
    return draw_overlay(sample, 0.8, replace(model.extractor.framing, crop=crop))[52:]


@pytest.mark.parametrize("left", [0, 0.1])
def test_every_flagged_target_is_boxed_where_it_is(left):
    image = overlay(crop=(left, 0, 1, 1))
    for name, colour in (("gate", (80, 220, 80)), ("buoy", (235, 235, 235))):
        ys, xs = np.nonzero((image == colour).all(axis=2))
        edges = left + (1 - left) * xs.min() / 384, ys.max() / 288
        assert edges == pytest.approx((BOXES[name][0], BOXES[name][3]), abs=0.04)
    assert not (overlay(samples=1) == (80, 220, 80)).all(axis=2).any()


def test_names_in_any_script_and_of_any_length_can_be_told_apart():
    pairs = [("ворота", "буй"), ("门", "球"), ("x" * 99 + "1", "x" * 99 + "2"), ("a\nb", "%s $x$")]
    for one, other in pairs:
        assert overlay((one, other)).shape == (288, 384, 3)
        masks = lettering.lettering(one), lettering.lettering(other)
        assert masks[0] is None or not np.array_equal(*masks)
    assert not np.array_equal(overlay(pairs[2]), overlay(pairs[2][::-1]))


def test_a_name_that_no_font_has_is_shown_by_its_number():
    assert np.array_equal(overlay(("gate", "\U0010fffd")), overlay(("gate", "target 2")))
