"""What training refuses, and what it warns of."""

from types import SimpleNamespace

import pytest

from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.model.provenance import HeldOut
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.checks import check_held_out
from k2dnmf_ros.training.recipe import Recipe
from support.frames import scenes
from support.recordings import write_folder

GOOD = HeldOut(100, 100, 0.95, 0.02, 0.99, 0.6)
QUICK = ("--landmarks", 96, "--column-rank", 64, "--iterations", 20)


def check(results, **settings):
    warnings = []
    recipe = Recipe.of(TrainingSettings(**settings))
    model = SimpleNamespace(
        targets=["gate", "red buoy"], provenance=SimpleNamespace(held_out=results)
    )
    check_held_out(SimpleNamespace(model=model), recipe, warnings.append)
    return warnings


def test_one_target_that_does_not_separate_fails_by_name():
    results = [GOOD, HeldOut(100, 100, 0.5, 0.45, 0.55, 0.5)]
    with pytest.raises(TrainingError, match=r"^for 'red buoy', the classes do not separate"):
        check(results)
    assert ["red buoy" in warning for warning in check(results, force=True)] == [True]
    assert check([GOOD, GOOD]) == []


@pytest.mark.parametrize("target_only", [False, True])
def test_a_false_alarm_rate_that_leaves_few_hits_fails_unless_forced(target_only):
    results = [GOOD, HeldOut(100, 100, 0.1, 0.02, 0.85, 0.5)]
    with pytest.raises(TrainingError, match="higher `false_alarm_rate`"):
        check(results, false_alarm_rate=0.02, target_only=target_only)
    assert check(results, false_alarm_rate=0.02, target_only=target_only, force=True)


def test_water_that_appears_only_as_background_is_warned_of(k2dnmf, bags, tmp_path):
    lake = write_folder(tmp_path / "lake", [f[::-1, :, ::-1] for f in scenes(False)[:12]])
    result = k2dnmf(
        *("train", "--target", bags.target, "--background", bags.background, lake),
        *("-o", tmp_path / "m.npz", *QUICK),
    )
    assert f"the water of {lake} appears only as background" in result.err
