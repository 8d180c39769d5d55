import numpy as np
import pytest

from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.reading import is_sample
from support.labels import BOXES, HEADER, annotate, annotator_of, frame_at
from support.recordings import numbered, write_bag

BOX, EDGES = (0.1, 0.2, 0.3, 0.4), "0.1,0.2,0.3,0.4"
EPOCH = 1_700_000_000 * 10**9


def test_targets_overlap_and_ignore_wins(load):
    rows = ["0,4,gate", "2,6,buoy", "3,5,gate", "4,4.5,ignore", "6,7,background", "6.5,8,ignore"]
    footage = load(HEADER + "".join(f"day/run,{row}\n" for row in rows))
    found, warnings = annotate(footage, [1, 3, 4, 4.5, 5, 6, 6.5, 9])
    assert [each.label("gate") for each in found] == [
        *("gate", "gate", "ignore", "gate", "background", "background", "ignore", "")
    ]
    assert [len(each.targets) for each in found] == [1, 2, 0, 2, 1, 0, 0, 0]
    assert warnings == []


def test_a_box_alone_labels_its_sample_and_no_other(load):
    rows = [f"1,,gate,{EDGES}", "1,,gate,0.5,0.5,1,1", f"1,,buoy,{EDGES}", f"1.0,,buoy,{EDGES}"]
    footage = load(BOXES + "".join(f"day/run,{row}\n" for row in rows))
    (before, boxed, after), _ = annotate(footage, [0.75, 1, 1.25])
    assert (boxed.is_labelled, boxed.targets) == (True, {"gate", "buoy"})
    assert boxed.boxes == {"gate": (BOX, (0.5, 0.5, 1, 1)), "buoy": (BOX,)}
    assert not before.is_labelled
    assert not after.is_labelled


@pytest.mark.parametrize("digits", [1, 2, 6])
@pytest.mark.parametrize("fps", [1, 4, 5, 6, 7.5, 10, 15, 24, 30])
def test_a_box_finds_its_sample_from_a_rounded_time(load, fps, digits):
    random = np.random.default_rng(round(fps * 10))
    first_stamp = EPOCH + int(random.integers(10**9))
    frames = [
        frame_at(0.1 + index / fps + random.uniform(-0.004, 0.004), first_stamp)
        for index in range(round(20 * fps))
    ]
    sampler = Sampler(4)
    times = [each.time for each in frames if sampler.choose(each.stamp, each.received).is_sample]
    # The first sample can come just before the second, and then tenths do not tell them apart.
    rows = (f"day/run,{t:.{digits}f},,gate,0,0,{n / 100},1\n" for n, t in enumerate(times) if n > 1)
    found, warnings = annotate(load(BOXES + "".join(rows)), times, first_stamp=first_stamp)
    assert [each.boxes for each in found[2:]] == [
        {"gate": ((0, 0, number / 100, 1),)} for number in range(2, len(times))
    ]
    assert warnings == []


@pytest.mark.parametrize(("start", "rate", "taker"), [(1.1, 4, 1), (1.15, 4, 1.25), (1, 25, 1)])
def test_a_box_between_samples_goes_to_the_nearest(load, start, rate, taker):
    times = [index / rate for index in range(2 * rate)]
    found, _ = annotate(load(f"{BOXES}day/run,{start},,gate,{EDGES}"), times, rate)
    assert [time for time, each in zip(times, found, strict=True) if each.boxes] == [taker]


def test_a_box_at_the_edge_of_its_pass_beats_the_background_beside_it(load):
    footage = load(
        f"{BOXES}day/run,0,4,background\nday/run,4,8,gate\nday/run,8,9,background\n"
        f"day/run,4.0,,gate,{EDGES}\nday/run,8.0,,gate,{EDGES}"
    )
    found, _ = annotate(footage, [3.72, 3.97, 6, 7.97, 8.22])
    assert [bool(each.targets) for each in found] == [False, True, True, True, False]


def test_ignore_wins_over_a_box(load):
    footage = load(f"{BOXES}day/run,1,2,ignore\nday/run,1,,gate,{EDGES}")
    found, warnings = annotate(footage, [0.97, 1.22])
    assert [(each.is_labelled, each.boxes) for each in found] == [(False, {})] * 2
    assert warnings == []


def test_rows_in_a_dropout_are_reported(load):
    footage = load(
        f"{BOXES}day/run,0,2,gate\nday/run,4,6,buoy\nday/run,5,,buoy,{EDGES}\nday/run,3,4,ignore"
    )
    found, warnings = annotate(footage, [0, 1, 2, 8, 9])
    assert not any(each.boxes for each in found)
    assert len(warnings) == 2
    assert "line 3: no sample falls in buoy from 0:04.0 to 0:06.0" in warnings[0]
    assert "line 4: no sample lies at 0:05.0" in warnings[1]


def test_the_frame_that_stands_in_for_a_damaged_one_takes_its_boxes(load):
    annotator = annotator_of(load(f"{BOXES}day/run,1,,gate,{EDGES}"))
    assert annotator.at(frame_at(1)).boxes
    annotator.damaged()
    assert len(annotator.warnings()) == 1
    stand_in = frame_at(1.04)
    assert annotator.at(stand_in).boxes == annotator.at(stand_in).boxes == {"gate": (BOX,)}
    assert annotator.warnings() == []


def test_a_pass_over_a_bag(load, tmp_path):
    write_bag(tmp_path / "bag", numbered(48))
    footage = load(f"{BOXES}bag,0,1,background\nbag,1,2,gate\nbag,0:01.3,,gate,{EDGES}")
    with footage.open() as recording:
        annotator, sampler = footage.annotator(recording, 4), Sampler(4)
        found = [annotator.at(f) for f in recording.frames() if is_sample(recording, sampler, f)]
    assert [len(each.targets) + len(each.boxes) for each in found] == [0, 0, 0, 0, 1, 2, 1, 1]
    assert {each.source for each in found} == {""}
    with pytest.raises(LabelError, match="past the end"), load(f"{HEADER}bag,0,9,gate").open():
        pass
