"""Points, boxes and axes, on shapes that are drawn where the test wants them."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from k2dnmf_ros import Model
from k2dnmf_ros.classifiers.location.cells import BIAS
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.fit import fit_model
from k2dnmf_ros.training.metrics import intersection_over_union
from k2dnmf_ros.training.recipe import Recipe

WIDTH, HEIGHT = 320, 180
RECIPE = Recipe.of(TrainingSettings(landmarks=144, column_rank=96, crop=(0.1, 0, 1, 1)))


def water(rng):
    mottle = cv2.resize(
        rng.normal(0, 5, (9, 16, 1)), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC
    )
    return (mottle[..., None] + (160, 130, 50) + rng.normal(0, 2, (HEIGHT, WIDTH, 3))).astype("u1")


def hoop(frame, rng):
    """A hollow target, whose middle shows nothing."""
    x, y, half = rng.integers(110, 240), rng.integers(60, 120), rng.integers(25, 55)
    cv2.rectangle(frame, (x - half, y - half), (x + half, y + half), (30, 30, 30), 4)
    return (x - half) / WIDTH, (y - half) / HEIGHT, (x + half) / WIDTH, (y + half) / HEIGHT


def bar(frame, x, y, angle):
    corners = cv2.boxPoints(((x, y), (70, 10), math.degrees(angle))).round().astype("i4")
    cv2.fillConvexPoly(frame, corners, (60, 140, 240), cv2.LINE_AA)
    return frame


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The hoop has twelve boxes, and the bar has none."""
    rng, examples = np.random.default_rng(0), []
    for index in range(108):
        frame, name, boxes = water(rng), ("hoop", "bar", "")[index % 3], None
        if name == "hoop":
            box = hoop(frame, rng)
            boxes = {"hoop": [box]} if index % 9 == 0 else None
        elif name:
            bar(frame, rng.uniform(90, 260), rng.uniform(50, 130), rng.uniform(0, math.pi))
        names = frozenset(filter(None, [name]))
        examples.append(Example(RECIPE.framing.fit(frame), names, boxes=boxes))
    path = tmp_path_factory.mktemp("shapes") / "model.npz"
    fit_model(Dataset(examples, ("hoop", "bar")), RECIPE).model.save(path)
    return Model.load(path)


def overlaps(model):
    rng, found = np.random.default_rng(1), []
    for _ in range(30):
        frame = water(rng)
        truth = hoop(frame, rng)
        found.append(intersection_over_union(model.detect(frame)[0].box, truth))
    return np.array(found)


def test_each_target_is_background_to_the_other_and_both_can_be_seen_at_once(model):
    rng = np.random.default_rng(1)
    frame = bar(water(rng), 60, 90, math.pi / 2)
    assert [each.matching_degree >= 0.8 for each in model.detect(frame)] == [False, True]
    hoop(frame, np.random.default_rng(5))
    assert [each.matching_degree >= 0.8 for each in model.detect(frame)] == [True, True]


def test_a_few_boxes_teach_a_hollow_targets_box_in_the_whole_picture(model):
    assert np.median(overlaps(model)) > 0.8
    held_out = model.provenance.held_out[0].boxes
    assert (held_out.samples, held_out.centre_in_box) == (12, 1)
    assert held_out.overlapping > 0.9


def test_the_cells_vote_for_a_box_and_the_close_look_improves_it(model):
    still = np.zeros_like(model.locators[0].fine)
    unrefined = replace(model, locators=(replace(model.locators[0], rough=still, fine=still), None))
    assert 0.6 < overlaps(unrefined).mean() < overlaps(model).mean() - 0.03


@pytest.mark.parametrize(
    ("rough", "fine", "growth"),
    [(0.2, 0.1, 0.1), (0.2, 0.15, 0.6), (0.3, 0.1, 0.7), (-0.3, -0.15, -0.9)],
)
def test_a_box_gets_rough_looks_until_it_is_near_and_fine_ones_until_it_settles(
    model, rough, fine, growth
):
    frame = water(np.random.default_rng(1))
    cv2.rectangle(frame, (150, 60), (200, 110), (30, 30, 30), 4)

    def width(*steps):
        regressions = np.zeros((2, *model.locators[0].fine.shape), np.float32)
        regressions[:, -1, 2] = np.divide(steps, BIAS)
        locator = replace(model.locators[0], rough=regressions[0], fine=regressions[1])
        left, _, right, _ = replace(model, locators=(locator, None)).detect(frame)[0].box
        return right - left

    assert math.log(width(rough, fine) / width(0, 0)) == pytest.approx(growth, abs=1e-4)


@pytest.mark.parametrize(("x", "y", "degrees"), [(100, 60, 30), (250, 120, -60), (170, 95, 85)])
def test_without_boxes_there_is_a_point_and_an_axis_but_no_size(model, x, y, degrees):
    found = model.detect(bar(water(np.random.default_rng(1)), x, y, math.radians(degrees)))[1]
    assert math.dist(np.multiply(found.position, (WIDTH, HEIGHT)), (x, y)) < 35  # Half the bar.
    assert math.degrees(found.axis) == pytest.approx(degrees, abs=3)
    assert (found.box, model.provenance.held_out[1].boxes) == (None, None)


@pytest.mark.parametrize("x", [150, 157, 164, 171])
def test_the_point_on_a_small_target_is_finer_than_the_pools(model, x):
    frame = cv2.circle(water(np.random.default_rng(1)), (x, 83), 5, (60, 140, 240), cv2.FILLED)
    assert math.dist(np.multiply(model.position(frame, "bar"), (WIDTH, HEIGHT)), (x, 83)) < 6


def test_texture_does_not_turn_the_axis_in_a_picture_of_another_shape(model):
    rng = np.random.default_rng(1)
    ripples = cv2.GaussianBlur(rng.normal(0, 60, (96, 128, 3)), (0, 0), 1)
    frame = bar(water(rng), 170, 90, math.radians(45)) + cv2.resize(ripples, (WIDTH, HEIGHT))
    tall = cv2.resize(frame.clip(0, 255).astype("u1"), (WIDTH, 3 * HEIGHT))
    assert math.degrees(model.detect(tall)[1].axis) == pytest.approx(71.6, abs=5)


def test_a_square_has_no_axis(model):
    rng = np.random.default_rng(1)
    frame = water(rng)
    hoop(frame, rng)
    assert model.detect(frame)[0].axis is None


def test_of_two_like_candidates_the_last_one_is_kept(model):
    frame = bar(bar(water(np.random.default_rng(1)), 100, 90, 1), 250, 90, 1)
    found = model.detect(frame)[1]
    for x in (100 / WIDTH, 250 / WIDTH):
        assert found.near((x, 0.5)).position[0] == pytest.approx(x, abs=0.05)
