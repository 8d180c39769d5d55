import cv2
import numpy as np
import pytest

from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.errors import FrameError
from support.frames import background_frame, scenes, target_frame


def test_an_unseen_run_is_told_apart(model):
    targets, others = (
        [model.matching_degree(f) for f in scenes(side, 5, 24)] for side in (True, False)
    )
    assert np.mean(np.array(targets) >= 0.8) > 0.7
    assert np.mean(np.array(others) >= 0.8) < 0.15


def test_the_threshold_sits_at_the_control_limit(model):
    degrees = model.classifier.degrees(model.classifier.thresholds + np.c_[[-1e9, 0, 1e9]])
    assert degrees.ravel() == pytest.approx([0, STANDARD_LIMIT, 1])


@pytest.mark.parametrize("size", [(160, 120), (641, 479), (3840, 2160)])
def test_resolution_hardly_matters(model, size):
    assert model.matching_degree(cv2.resize(target_frame(), size)) > 0.8
    assert model.matching_degree(cv2.resize(background_frame(), size)) < 0.8


def test_views_score_like_copies(model):
    frame = target_frame()
    for view in (
        frame[..., ::-1].copy()[..., ::-1],
        np.asfortranarray(frame),
        frame[::-1].copy()[::-1],
    ):
        assert model.matching_degree(view) == model.matching_degree(frame)


@pytest.mark.parametrize("mean", [0, 128, 255, (160, 130, 40)])
@pytest.mark.parametrize("noise", [0, 4, 60])
def test_empty_frames_are_never_flagged(model, mean, noise):
    frame = np.random.default_rng(0).normal(mean, noise, (240, 320, 3)).clip(0, 255)
    assert 0 <= model.matching_degree(frame.astype(np.uint8)) < 0.5


@pytest.mark.parametrize(
    "image", [None, np.zeros((9, 9, 3)), np.zeros((9, 9, 4), "u1"), np.zeros((0, 9, 3), "u1")]
)
def test_what_is_not_an_image_is_refused(model, image):
    with pytest.raises(FrameError):
        model.matching_degree(image)


@pytest.mark.parametrize(("x", "y"), [(70, 170), (250, 60)])
def test_the_position_follows_the_target(model, x, y):
    frame = background_frame().copy()
    for colour, thickness in (((60, 125, 135), 9), ((75, 180, 195), 4)):
        cv2.line(frame, (x - 30, y - 20), (x + 30, y + 20), colour, thickness, cv2.LINE_AA)
    assert model.position(frame) == pytest.approx((x / 320, y / 240), abs=0.12)


def bordered(frame):
    inner = cv2.resize(frame, (280, 210), interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(inner, 15, 15, 30, 10, cv2.BORDER_CONSTANT)


CHANGES = {
    "haze": lambda frame: (0.4 * frame + 0.6 * np.array([170, 160, 110])).astype(np.uint8),
    "tint": lambda frame: (frame * np.array([0.7, 1.0, 0.5])).astype(np.uint8),
    "border": bordered,
    "moved": lambda frame: cv2.copyMakeBorder(frame, 25, 0, 0, 35, cv2.BORDER_REFLECT)[:240, 35:],
}


@pytest.mark.parametrize("change", CHANGES)
def test_water_and_framing_leave_the_flag_alone(model, change):
    frames = [*scenes(True, 5, 24), *scenes(False, 5, 24)]
    is_target = np.arange(48) < 24
    before = np.array([model.matching_degree(frame) for frame in frames])
    after = np.array([model.matching_degree(CHANGES[change](frame)) for frame in frames])
    # A frame near the limit may fall either way under any change at all.
    is_clear = np.where(is_target, before > 0.97, before < 0.3)
    assert is_clear.mean() > 0.6
    assert ((after >= STANDARD_LIMIT) == is_target)[is_clear].all()


@pytest.mark.parametrize(
    ("change", "is_novel"),
    [
        (lambda frame: frame, False),
        (CHANGES["tint"], True),
        (lambda frame: np.random.default_rng(0).permutation(frame, axis=1), True),
    ],
    ids=["the same water", "another colour", "another texture"],
)
def test_other_water_is_novel(model, change, is_novel):
    fit = model.extractor.framing.fit
    found = [model.predict(fit(change(f)), (320, 240)).is_novel for f in scenes(False, 0, 64)[48:]]
    assert np.mean(found) == pytest.approx(float(is_novel), abs=0.35)
