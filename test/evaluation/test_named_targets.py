import re
from dataclasses import replace

import cv2
import pytest

import k2dnmf_ros
from k2dnmf_ros.errors import LabelError
from support.evaluation import results, table
from support.frames import noisy, scenes
from support.props import props_model, showing
from support.recordings import write_bag, write_folder

SHOWN = [(), ("gate",), ("gate", "buoy"), ("buoy",)]
HEADER = "recording,start,end,label,left,top,right,bottom\n"


@pytest.fixture
def run(tmp_path):
    """A second of each of SHOWN, with the true boxes on the last sample of each."""
    frames = [noisy(showing(*SHOWN[index // 4])[0], index) for index in range(16)]
    rows = ["0,1,background", "1,3,GATE", "2,4,buoy"] + [
        f"{second + 0.75},,{name},{','.join(map(str, box))}"
        for second, names in enumerate(SHOWN)
        for name, box in showing(*names)[1].items()
    ]
    (tmp_path / "labels.csv").write_text(HEADER + "".join(f"run,{row}\n" for row in rows))
    return write_bag(tmp_path / "run", frames, fps=4)


def test_each_target_has_its_own_rows_flag_and_metrics(k2dnmf, run, tmp_path):
    props_model().save(tmp_path / "m.npz")
    out = tmp_path / "out"
    result = k2dnmf("evaluate", tmp_path / "m.npz", "--labels", tmp_path / "labels.csv", "-o", out)
    rows, summary, _ = results(out)
    gate, buoy = ([row for row in rows if row["target"] == name] for name in ("gate", "buoy"))
    assert "".join(row["detected"] for row in gate) == "0000011111111000"
    assert "".join(row["detected"] for row in buoy) == "0000000001111111"
    assert [row["label"] for row in gate[::4]] == ["background", "gate", "gate", "background"]
    left, top, right, bottom = showing("gate")[1]["gate"]
    assert [float(gate[7][key]) for key in ("x", "y", "width", "height")] == pytest.approx(
        [(left + right) / 2, (top + bottom) / 2, right - left, bottom - top], abs=0.1
    )
    assert all(row["x"] and row["width"] and row["valid"] == "1" for row in rows)
    assert re.fullmatch(r"\d{10}\.250000000", gate[1]["stamp"])
    assert [tuple(row.values())[1:4] for row in table(out / "detections.csv")] == [
        ("gate", "1.25", "3.25"),
        ("buoy", "2.25", "4.0"),
    ]
    assert "hit_rate" not in summary
    for metrics in summary["targets"].values():
        assert (metrics["hit_rate"], metrics["false_alarm_rate"]) == (1, 0)
        assert (metrics["boxes"]["samples"], metrics["boxes"]["centre_in_box"]) == (2, 1)
    assert result.out.count("centre in the box in 100%") == 2


def test_a_box_in_the_wrong_place_scores_nothing(run, tmp_path):
    (tmp_path / "labels.csv").write_text(HEADER + "run,1.5,,gate,0,0,.02,.02\nrun,3,4,buoy\n")
    metrics = k2dnmf_ros.evaluate(props_model(), labels=tmp_path / "labels.csv").metrics
    assert (metrics["gate"].boxes.centre_in_box, metrics["gate"].boxes.overlapping) == (0, 0)
    assert metrics["buoy"].boxes is None


def test_a_target_without_boxes_gets_a_point_and_no_size(model, tmp_path):
    folder = write_folder(tmp_path / "stills", scenes(True, 5, 24)[:1])
    (row,) = k2dnmf_ros.evaluate(model, folder).scores
    assert (row["x"], row["y"]) == pytest.approx(model.position(scenes(True, 5, 24)[0]), abs=1e-4)
    assert (row["width"], row["height"]) == (None, None)


def test_the_unnamed_target_is_the_other_sides_only_one(model, run):
    named = replace(model, targets=("gate",))
    assert k2dnmf_ros.evaluate(named, target=run).metrics["gate"].target_samples == 16
    with pytest.warns(UserWarning, match="taken for the labels' 'gate'"):
        found = k2dnmf_ros.evaluate(model, target={"gate": run})
    assert found.metrics["target"].target_samples == 16


def test_an_unnamed_target_among_several_is_refused(model, run, tmp_path):
    with pytest.raises(LabelError, match="knows 'gate' and 'buoy', so say which"):
        k2dnmf_ros.evaluate(props_model(), target=run)
    with pytest.raises(LabelError, match="one target has no name"):
        k2dnmf_ros.evaluate(model, labels=tmp_path / "labels.csv")


def test_a_target_that_one_side_lacks_is_background_and_warned_of(run):
    with pytest.warns(UserWarning, match="'torpedo'|'buoy'") as caught:
        metrics = k2dnmf_ros.evaluate(props_model(), target={"torpedo": run, "gate": run}).metrics
    assert "does not know 'torpedo'" in str(caught[0].message)
    assert "never name 'buoy'" in str(caught[1].message)
    assert (metrics["gate"].target_samples, metrics["buoy"].background_samples) == (16, 16)


def test_a_yolo_dataset_is_scored_on_its_held_out_splits(tmp_path):
    (tmp_path / "data.yaml").write_text("train: train\nval: valid\nnames: [Buoy, Gate]\n")
    for split, names in (("train", ("gate",)), ("valid", ("gate", "buoy"))):
        frame, boxes = showing(*names)
        (tmp_path / split).mkdir()
        cv2.imwrite(str(tmp_path / split / f"{split}.png"), frame)
        lines = [
            f"{int(name == 'gate')} {(a + c) / 2} {(b + d) / 2} {c - a} {d - b}\n"
            for name, (a, b, c, d) in boxes.items()
        ]
        (tmp_path / split / f"{split}.txt").write_text("".join(lines))
    found = k2dnmf_ros.evaluate(props_model(), labels=tmp_path / "data.yaml")
    assert {row["file"] for row in found.scores} == {"valid.png"}
    assert [each.boxes.centre_in_box for each in found.metrics.values()] == [1, 1]


def test_a_targets_name_stays_text(model, run, tmp_path):
    name = '=<b x="{{7*7}}">$\\é门'
    k2dnmf_ros.evaluate(replace(model, targets=(name,)), target=run, output=tmp_path / "out")
    rows, summary, page = results(tmp_path / "out")
    assert {rows[0]["target"], rows[0]["label"]} == {f"'{name}"}
    assert table(tmp_path / "out/detections.csv")[0]["target"] == f"'{name}"
    assert list(summary["targets"]) == [name]
    assert "&lt;b x=&#34;{{7*7}}&#34;&gt;$\\é门" in page
    assert "<b x" not in page
