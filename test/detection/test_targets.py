"""A flag for each target, and the one that is followed."""

from dataclasses import replace

import pytest

from k2dnmf_ros.detection.detector import Detector
from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.settings import DetectorSettings
from support.bench import Bench
from support.frames import raw
from support.props import props_model, showing


def show(bench, *names, samples=1):
    return bench.feed(raw(showing(*names)[0]), samples / 4).samples[-1]


def follow(bench, target):
    detector = bench.detector
    detector.reconfigure(detector.model, replace(detector.settings, target=target))


def test_each_target_has_its_own_flag_so_a_switch_needs_no_confirming():
    bench = Bench(props_model(), target="buoy")
    sample = show(bench, "gate", samples=2)
    assert [(s.target, s.detected) for s in sample.sightings] == [("gate", True), ("buoy", False)]
    assert not sample.detected
    assert sample.degree < 0.5
    values = bench.report().values
    assert (values["detected/gate"], values["detected/buoy"]) == ("true", "false")
    assert float(values["matching_degree/gate"]) > 0.8
    assert (values["followed"], values["detected"]) == ("buoy", "false")
    follow(bench, " GATE")
    assert show(bench, "gate").detected


def test_with_no_name_a_raised_flag_beats_a_higher_degree():
    bench = Bench(props_model())
    assert show(bench, "buoy").followed.target == "buoy"
    show(bench, "gate", samples=2)
    assert [show(bench, "buoy").followed.target for _ in range(2)] == ["gate", "buoy"]


def test_an_unknown_name_is_refused_and_changes_nothing(model):
    with pytest.raises(SettingError, match=r"no target 'bin': it knows 'gate', 'buoy'$"):
        Detector(props_model(), DetectorSettings(target="bin"))
    bench = Bench(props_model(), target="gate")
    show(bench, "gate", samples=2)
    with pytest.raises(SettingError, match=r"it knows 'gate', 'buoy'$"):
        follow(bench, "bin")
    with pytest.raises(SettingError, match="it knows 'target'; empty the parameter target first"):
        bench.detector.reconfigure(model, bench.detector.settings)
    assert show(bench, "gate").detected


def test_a_new_model_may_list_the_followed_target_elsewhere():
    bench = Bench(props_model(), target="gate")
    swapped = replace(props_model(), targets=("buoy", "gate"))
    bench.detector.reconfigure(swapped, bench.detector.settings)
    assert show(bench, "buoy", samples=2).detected


def test_a_name_may_come_as_a_number():
    bench = Bench(replace(props_model(), targets=("2", "1")), target=1)
    assert show(bench, "gate").followed.target == "1"
    with pytest.raises(SettingError, match="quoted text"):
        DetectorSettings(target=True)
