import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from k2dnmf_ros import Model
from support.frames import scenes
from support.recordings import write_bag, write_folder, write_video

QUICK = ("--landmarks", 96, "--column-rank", 64, "--iterations", 20)


def test_labels_and_every_kind_of_recording_together(k2dnmf, tmp_path):
    targets, others = scenes(True), scenes(False)
    write_bag(tmp_path / "mixed", targets[:16] + targets[:4] + others[:16] + others[:4], fps=4)
    (tmp_path / "labels.csv").write_text(
        "recording,start,end,label\nmixed,0,4,target\nmixed,4,5,ignore\nmixed,5,9,background\n"
    )
    video = write_video(tmp_path / "run.avi", [f for f in targets[16:32] for _ in range(6)])
    folder = write_folder(tmp_path / "stills", others[16:32])
    ros1 = write_bag(
        tmp_path / "old.bag", [f for f in others[32:] for _ in range(6)], "ros1", stamp=lambda _: 0
    )
    result = k2dnmf(
        *("train", "--labels", tmp_path / "labels.csv", "--target", video, "--background", folder),
        *("--background", ros1, "--crop", 0, 0.1, 1, 1, "-o", tmp_path / "new" / "m.npz", *QUICK),
    )
    assert result.code == 0, result.err
    assert "of 32 target samples" in result.out
    assert "of 48 background samples" in result.out
    assert result.err.count("bag time was used") == 1
    inspected = k2dnmf("inspect", tmp_path / "new" / "m.npz").out
    assert "crop=[0.0, 0.1, 1.0, 1.0]" in inspected
    assert "mixed /camera/image: 320x240 colour, 16 target and 16 background" in inspected


def test_no_background_is_an_error_unless_asked_for(k2dnmf, bags, tmp_path):
    command = ("train", "--target", bags.target, "-o", tmp_path / "m.npz", *QUICK)
    result = k2dnmf(*command)
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "add --background" in result.err
    for option in ("--target-only", "--preset=paper"):
        assert "false-alarm rate unknown" in k2dnmf(*command, option).out


def test_classes_that_do_not_separate_fail_and_keep_the_old_model(
    k2dnmf, bags, model_path, tmp_path
):
    output = shutil.copy(model_path, tmp_path / "m.npz")
    twin = shutil.copytree(bags.target, tmp_path / "twin")
    command = ("train", "--target", bags.target, "--background", twin, "-o", output, *QUICK)
    result = k2dnmf(*command)
    assert result.code == 1
    assert all(words in result.err for words in ("do not separate", "AUC 0.", "--force"))
    assert "Verdict on target: failed" in result.out
    assert "landmarks=96" in result.out
    assert "The model disputes" in result.out
    assert output.read_bytes() == model_path.read_bytes()
    assert k2dnmf(*command, "--force").code == 0
    assert Model.load(output).provenance.settings["force"] is True


def test_too_few_frames_fail_unless_forced(k2dnmf, bags, tmp_path):
    few = write_folder(tmp_path / "few", scenes(True)[:4])
    command = (
        "train",
        "--target",
        few,
        "--background",
        bags.background,
        "-o",
        tmp_path / "m.npz",
        *QUICK,
    )
    assert "4 target and 48 background samples are too few" in k2dnmf(*command).err
    assert k2dnmf(*command, "--force").code == 0


def test_lighting_that_gives_the_classes_away_is_warned_of(k2dnmf, bags, tmp_path):
    dusk = [cv2.convertScaleAbs(frame, alpha=0.5) for frame in scenes(False)]
    night = write_folder(tmp_path / "dusk", [*dusk, np.zeros_like(dusk[0])])
    result = k2dnmf(
        "train", "--target", bags.target, "--background", night, "-o", tmp_path / "m.npz", *QUICK
    )
    assert "may have learnt the lighting" in result.err
    assert "left out 1 black" in result.err


def test_a_file_that_is_not_a_model_is_never_replaced(k2dnmf, bags, tmp_path):
    (tmp_path / "labels.csv").write_text("an afternoon's work")
    result = k2dnmf(
        "train", "--target", bags.target, "--target-only", "-o", tmp_path / "labels.csv"
    )
    assert "not a model" in result.err
    assert (tmp_path / "labels.csv").read_text() == "an afternoon's work"


@pytest.mark.parametrize(
    "option", ["--rate nan", "--false-alarm-rate 5", "--crop 0 0 640 480", "--seed 1.5"]
)
def test_a_bad_setting_is_refused_by_name_in_one_line(k2dnmf, bags, tmp_path, option):
    result = k2dnmf("train", "--target", bags.target, "-o", tmp_path / "m.npz", *option.split())
    assert result.code != 0
    assert result.err.count("\n") == 1
    assert f"{option.split()[0][2:].replace('-', '_')} must be" in result.err


def test_a_missing_library_prints_the_install_command(bags):
    program = "import sys, runpy; sys.modules['rosbags'] = None\n"
    program += "runpy.run_module('k2dnmf_ros', run_name='__main__')"
    command = [sys.executable, "-c", program, "inspect", bags.target]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "pip install rosbags" in result.stderr
