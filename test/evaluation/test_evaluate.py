import re
import shutil
from pathlib import Path

import pytest

from support.evaluation import results, table
from support.frames import background_frame, scenes, target_frame
from support.recordings import write_bag, write_folder, write_video


@pytest.fixture
def run(tmp_path):
    """A pass that is found, one that is missed, a blip, and a false alarm."""
    seen = "....TTTT........T...TTT....."
    write_bag(
        tmp_path / "run", [target_frame() if c == "T" else background_frame() for c in seen], fps=4
    )
    rows = ["0,1,background", "1,2,target", "2,3,background", "3,3.5,target", "3.5,6.5,background"]
    text = "recording,start,end,label\n" + "".join(f"run,{row}\n" for row in rows)
    (tmp_path / "labels.csv").write_text(text)
    return "--labels", tmp_path / "labels.csv", "-o", tmp_path / "out"


def test_samples_and_events_are_counted_as_the_vehicle_would(
    k2dnmf, model, model_path, run, tmp_path
):
    assert k2dnmf("evaluate", model_path, *run).code == 0
    rows, summary, page = results(tmp_path / "out")
    assert ",".join(rows[0]) == (
        "recording,time,label,matching_degree,control_limit,detected,"
        "target,x,y,width,height,stamp,file,axis,valid"
    )
    assert "".join(row["detected"] for row in rows) == "0000011110000000000001110000"
    assert float(rows[4]["matching_degree"]) == pytest.approx(model.matching_degree(target_frame()))
    assert (rows[5]["time"], rows[5]["label"], rows[-1]["label"]) == ("1.25", "target", "")
    assert (summary["passes_found"], summary["passes_missed"], summary["median_delay"]) == (
        1,
        1,
        0.25,
    )
    assert (summary["hit_rate"], summary["false_alarm_rate"]) == (4 / 6, 4 / 20)
    assert summary["false_alarms_per_minute"] == pytest.approx(12)
    assert len(re.findall('src="data:image/png', page)) == 2
    assert re.findall(r"<figcaption><b>(.*?)</b>", page) == [
        *("0:01.25", "0:05.25"),  # Detections.
        *("0:03.0", "0:04.0", "0:05.0"),  # Mistakes.
    ]
    assert [(row["start"], row["end"]) for row in table(tmp_path / "out/detections.csv")] == [
        ("1.25", "2.25"),
        ("5.25", "6.0"),
    ]
    assert summary["targets"]["target"].items() <= summary.items()
    assert str(model_path) in page
    assert not re.search(r"https?://|<script|<link", page)


def test_the_nodes_parameter_file_predicts_its_flag(k2dnmf, model_path, run, tmp_path):
    (tmp_path / "p.yaml").write_text(
        "/**:\n  ros__parameters:\n    confirm_frames: 4\n    release_frames: 9\n"
    )
    k2dnmf(
        "evaluate", model_path, *run, "--params-file", tmp_path / "p.yaml", "--release-frames", 1
    )
    assert (
        "".join(row["detected"] for row in results(tmp_path / "out")[0]) == "0" * 7 + "1" + "0" * 20
    )


def test_unknown_parameters_are_named_but_not_those_of_ros(k2dnmf, model_path, run, tmp_path):
    file = tmp_path / "p.yaml"
    file.write_text("/**:\n  ros__parameters:\n    enable: false\n    use_sim_time: true\n")
    result = k2dnmf("evaluate", model_path, *run, "--params-file", file)
    assert (result.code, "use_sim_time" in result.err) == (0, False)
    assert "enable (did you mean enabled?)" in result.err


def test_training_frames_are_recognised_under_another_name(k2dnmf, bags, model_path, tmp_path):
    copy = shutil.copytree(bags.target, tmp_path / "renamed")
    assert (
        "trained on 48 of these"
        in k2dnmf("evaluate", model_path, "--target", copy, "-o", tmp_path).err
    )
    assert "trained on 48 of these" in results(tmp_path)[2]


def test_unlabelled_recordings_get_the_plot_and_the_table(k2dnmf, model_path, tmp_path):
    video = write_video(tmp_path / "run.avi", scenes(True, 5, 24))
    folder = write_folder(tmp_path / "stills", scenes(False, 5, 24)[:5])
    result = k2dnmf("evaluate", model_path, video, folder, "-o", tmp_path / "out")
    rows, summary, page = results(tmp_path / "out")
    assert (result.code, len(rows), summary["auc"], page.count("image/png")) == (0, 4 + 5, None, 2)
    assert "trained on" not in result.err
    assert [row["file"] for row in rows[3:6]] == ["", "0.png", "1.png"]
    assert page.count("image/jpeg") == len(table(tmp_path / "out/detections.csv")) > 0


def test_names_stay_text(k2dnmf, model_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = '=1+1,"<b onclick=x>$\\frac$é'
    write_bag(Path("bag"), {"/<i>cam": scenes(True)[:3]}, fps=4).rename(name)
    assert k2dnmf("evaluate", model_path, "--background", name, "-o", "out").code == 0
    rows, _, page = results(tmp_path / "out")
    assert rows[0]["recording"] == f"'{name}"
    assert "&lt;b onclick" in page
    assert "&lt;i&gt;cam" in page
    assert not re.search("<b onclick|<i>cam", page)


def test_a_bad_recording_leaves_the_earlier_report(k2dnmf, bags, model_path, tmp_path):
    (tmp_path / "scores.csv").write_text("earlier")
    (tmp_path / "bad.mcap").write_bytes(b"")
    assert (
        k2dnmf("evaluate", model_path, bags.target, tmp_path / "bad.mcap", "-o", tmp_path).code == 1
    )
    assert (tmp_path / "scores.csv").read_text() == "earlier"
