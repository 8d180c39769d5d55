"""Steadied places."""

from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.demo.pool import TARGETS, Pool
from k2dnmf_ros.demo.props import Pose, draw
from k2dnmf_ros.detection.detector import Detector
from k2dnmf_ros.detection.track import Track
from k2dnmf_ros.settings import DetectorSettings
from support.bench import Bench
from support.frames import noisy, raw
from support.props import props_model, showing

GATE = showing("gate")[0]


def shifted(frame, x):
    move = np.array([[1, 0, x * frame.shape[1]], [0, 1, 0.0]])
    return cv2.warpAffine(frame, move, frame.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def sightings(frames, target, model=None, **settings):
    bench = Bench(model or props_model(), target=target, **settings)
    bench.feed(lambda count: raw(frames[count]), len(frames) / 4, fps=4)
    return [sample.followed for sample in bench.samples]


def steadied_and_alone(frames, crop=(0, 0, 1, 1)):
    extractor = props_model().extractor
    extractor = replace(extractor, framing=replace(extractor.framing, crop=crop))
    model = replace(props_model(), extractor=extractor)
    steadied = [each.box for each in sightings(frames, "gate", model)]
    return np.array(steadied), np.array([model.detect(each)[0].box for each in frames])


def test_a_still_box_holds_still():
    frames = [noisy(GATE, 7 * index, sigma=12) for index in range(12)]
    steadied, alone = (np.abs(np.diff(b, axis=0)).mean() for b in steadied_and_alone(frames))
    assert steadied < 0.7 * alone


@pytest.mark.parametrize(("step", "crop"), [(0.01, (0, 0, 1, 1)), (0.03, (0.1, 0.1, 0.85, 0.85))])
def test_a_box_does_not_trail_a_turn(step, crop):
    frames = [shifted(GATE, step * index) for index in range(10)]
    steadied, alone = steadied_and_alone(frames, crop)
    assert abs((steadied - alone)[4:, ::2].mean()) < step / 2


def test_a_gate_does_not_stick_to_the_floor_behind_it():
    frames = [Pool(2).frame(1.0) for _ in range(10)]
    for index, frame in enumerate(frames):
        draw(frame, TARGETS["gate"], Pose(np.array([90 + 3 * index, 150]), 0, 50))
    steadied, alone = steadied_and_alone(frames)
    assert abs((steadied - alone)[4:, ::2].mean()) < 0.008


def test_a_target_that_is_clearly_elsewhere_is_there_at_once():
    steadied, alone = steadied_and_alone([GATE] * 3 + [shifted(GATE, 0.4)])
    # Of a leap of 0.4, the blend with the carried box may hold back an eighth of the gate's size.
    assert steadied[-1] == pytest.approx(alone[-1], abs=0.05)


def test_a_leap_from_a_target_that_is_still_there_needs_a_second_sample():
    here, there = (0.15, 0.2, 0.5, 0.55), (0.7, 0.6, 0.8, 0.7)
    framing = props_model().extractor.framing

    def lefts(*boxes):
        track, found = Track(framing), []
        for box in boxes:
            detection = SimpleNamespace(position=box[:2], box=box)
            detection.near = lambda _, same=detection: same
            place = track.see(detection, framing.fit(GATE), is_shown=True, is_flagged=True)
            found.append(round(place().box[0], 2))
        return found

    assert lefts(here, here, there, here, there, there) == [0.15] * 5 + [0.7]
    assert lefts(here, there) == [0.15, 0.7]


def test_a_point_does_not_hop_between_two_candidates():
    model, frames = props_model(boxed=("gate",)), []
    for index in range(8):
        frames.append(Pool(2).frame(1.0))
        for x, sign in ((80, 1), (240, -1)):
            size = 50 + 6 * sign * (-1) ** index
            draw(frames[-1], TARGETS["buoy"], Pose(np.array([x, 100]), 0, size))
    assert len({model.position(frame, "buoy")[0] < 0.5 for frame in frames}) == 2
    found = sightings(frames, "buoy", model)
    assert len({each.position[0] < 0.5 for each in found}) == 1
    assert found[-1].box is None


def test_a_lingering_flag_keeps_the_last_place_and_then_lets_go():
    frames = [GATE] * 2 + [showing()[0]] * 3
    *_, last, first_gone, second_gone, dropped = sightings(frames, "gate", release_frames=3)
    assert (last.is_in_view, second_gone.is_in_view, second_gone.detected) == (True, False, True)
    assert last.box == first_gone.box == second_gone.box
    assert dropped.box == props_model().detect(frames[-1])[0].box


def test_places_do_not_depend_on_who_asked_for_earlier_ones():
    frames = [noisy(shifted(GATE, index / 100), index) for index in range(6)]
    bench, asked = Bench(props_model(), target="gate"), []
    for frame in frames:
        asked.append(bench.feed(raw(frame), 0.25).samples[-1].followed.box)
    assert [each.box for each in reversed(sightings(frames, "gate"))] == asked[::-1]


def test_an_absent_target_is_located_only_on_request(monkeypatch):
    calls, kind = [], type(props_model().locators[0])
    locate = kind.locate
    monkeypatch.setattr(kind, "locate", lambda *given: calls.append(1) or locate(*given))
    last = sightings([showing()[0]] * 4, "gate")[-1]
    assert not calls
    assert all([last.position, last.box])
    assert len(calls) == 1


def test_an_axis_is_worked_out_only_on_request(monkeypatch):
    calls = []
    monkeypatch.setattr("k2dnmf_ros.model.prediction.axis_at", lambda *_: calls.append(1) or 0.5)
    last = sightings([showing("gate")[0]] * 4, "gate")[-1]
    assert last.box
    assert not calls
    assert (last.axis, len(calls)) == (0.5, 1)


def test_still_pictures_are_each_located_alone():
    detector = Detector(props_model(), DetectorSettings(target="gate"))
    for frame in (GATE, shifted(GATE, 0.02)):
        box = detector.score(partial(decode, raw(frame))).followed.box
    assert box == props_model().detect(frame)[0].box
