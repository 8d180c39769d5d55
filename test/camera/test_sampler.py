import numpy as np
import pytest

from k2dnmf_ros.camera.sampler import Sampler

EPOCH = 1_750_000_000 * 10**9


def stream(fps, seconds, jitter=0.0, start=0.0, seed=0):
    times = start + np.arange(0, seconds, 1 / fps)
    times += np.random.default_rng(seed).uniform(-jitter, jitter, len(times))
    return [EPOCH + round(time * 1e9) for time in times]


def samples(stamps, clocks=None, rate=4.0):
    sampler, pairs = Sampler(rate), zip(stamps, clocks or stamps, strict=True)
    return [index for index, pair in enumerate(pairs) if sampler.choose(*pair).is_sample]


@pytest.mark.parametrize("fps", [5, 10, 15, 24, 25, 30, 60])
def test_four_hertz_from_any_camera_with_jitter(fps):
    assert len(samples(stream(fps, 60, jitter=0.2 / fps))) / 60 == pytest.approx(4, rel=0.02)


def test_a_sample_is_the_first_frame_of_its_slot():
    stamps = stream(25, 10, jitter=0.01)
    _, firsts = np.unique([stamp * 4 // 10**9 for stamp in stamps], return_index=True)
    assert samples(stamps) == list(firsts)


@pytest.mark.parametrize("fps", [0.5, 1, 3, 3.9, 4])
@pytest.mark.parametrize("seed", range(5))
def test_a_slow_stream_is_used_whole_even_when_jitter_straddles_the_slots(fps, seed):
    stamps = stream(fps, 60, jitter=0.04, seed=seed)
    assert len(samples(stamps)) == len(stamps)


@pytest.mark.parametrize("fps", [6, 24])
def test_no_burst_after_a_gap(fps):
    before, after = stream(fps, 2), stream(fps, 3, start=30)
    assert len([index for index in samples(before + after) if index >= len(before)]) == 12


@pytest.mark.parametrize("speed", [0.05, 0.25, 4, 100])
def test_the_same_frames_at_any_speed_and_for_a_late_subscriber(speed):
    stamps = stream(24, 10, jitter=0.005)
    clocks = [round((stamp - EPOCH) / speed) for stamp in stamps]
    assert samples(stamps, clocks) == samples(stamps)
    late = [index + 50 for index in samples(stamps[50:], clocks[50:])]
    assert late[1:] == [index for index in samples(stamps) if index > 50]


def test_a_looped_bag_starts_afresh():
    stamps, sampler = stream(24, 2), Sampler(4)
    choices = [sampler.choose(*pair) for pair in zip(stamps * 2, stream(24, 4), strict=True)]
    assert [index for index, choice in enumerate(choices) if choice.went_back] == [48]
    assert [choice.is_sample for choice in choices[48:]] == [c.is_sample for c in choices[:48]]


def test_a_swapped_pair_or_a_stray_zero_is_not_a_restart():
    clocks = stream(24, 5)
    stamps = [*clocks[:11], clocks[12], clocks[11], *clocks[13:40], 0, *clocks[41:]]
    sampler = Sampler(4)
    choices = [sampler.choose(*pair) for pair in zip(stamps, clocks, strict=True)]
    assert not any(choice.went_back for choice in choices)
    assert sum(choice.is_sample for choice in choices) == 20


@pytest.mark.parametrize(
    "stamp",
    [
        lambda i: 0,
        lambda i: EPOCH,
        lambda i: EPOCH + i,
        lambda i: i * 10**6,
        lambda i: i // 24 * 10**9,
    ],
    ids=["zero", "frozen", "a counter", "milliseconds", "whole seconds"],
)
@pytest.mark.parametrize("fps", [2, 24])
def test_useless_stamps_give_way_to_the_clock(stamp, fps):
    clocks = stream(fps, 30)
    count = len(samples([stamp(index) for index in range(len(clocks))], clocks))
    assert count / 30 == pytest.approx(min(fps, 4), rel=0.02)


def test_stamps_are_trusted_again_once_they_advance():
    clocks, sampler, uses_stamps = stream(24, 6), Sampler(4), []
    for index, clock in enumerate(clocks):
        sampler.choose(clock - 10**15 if index >= 48 else 0, clock)
        uses_stamps.append(sampler.timebase.uses_stamps)
    assert not uses_stamps[47]
    assert uses_stamps[-1]
