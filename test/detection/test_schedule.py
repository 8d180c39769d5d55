import numpy as np
import pytest

from k2dnmf_ros.detection.schedule import Schedule


def run(schedule, start, end, can_see=False, rate=4, lateness=0.003):
    """Wake when asked to, a little late, and return the times of each kind of work."""
    now, done = start, {"say_blind": [], "look_for_camera": [], "report": []}
    while now < end:
        due = schedule.due(now, rate, can_see=can_see, is_subscribed=True)
        for work, times in done.items():
            times += [now] * getattr(due, work)
        assert 0 < due.wait <= 0.2
        now += due.wait + lateness
    return done


@pytest.mark.parametrize("rate", [0.5, 4, 30])
def test_blind_it_says_so_at_the_rate_without_drift(rate):
    done = run(Schedule(0), 0, 9.99, rate=rate)
    assert (len(done["say_blind"]), len(done["report"])) == (10 * rate, 9)
    assert np.diff(done["look_for_camera"]).max() < 0.31


def test_seeing_it_leaves_the_flag_to_the_samples():
    done = run(Schedule(0), 0, 4.5, can_see=True)
    assert [len(times) for times in done.values()] == [0, 5, 4]


@pytest.mark.parametrize(("is_valid", "first"), [(True, 1.1), (False, 1.375)])
def test_going_blind_is_said_at_once_but_not_twice(is_valid, first):
    schedule = Schedule(0)
    schedule.sampled(1, 4, is_valid=is_valid)
    assert run(schedule, 1.1, 2)["say_blind"][0] == pytest.approx(first, abs=0.01)


def test_no_burst_after_a_stall():
    done = run(Schedule(0), 60, 60.9)
    assert (len(done["say_blind"]), len(done["report"])) == (4, 1)


def test_a_new_rate_does_not_wait_for_the_old_one():
    schedule = Schedule(0)
    run(schedule, 0, 1, rate=0.1)
    schedule.reconfigured(1, 4)
    done = run(schedule, 1, 2)
    assert (done["look_for_camera"][0], len(done["say_blind"])) == (1, 3)
