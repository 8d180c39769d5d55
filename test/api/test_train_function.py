import subprocess
import sys

import numpy as np
import pytest

import k2dnmf_ros
from k2dnmf_ros import K2dnmfError, Model
from support.frames import scenes
from support.props import run, showing

QUICK = {"landmarks": 96, "column_rank": 64, "iterations": 20}


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys, k2dnmf_ros as k; print('numpy' in sys.modules, 'train' in dir(k))"
    root = k2dnmf_ros.__path__[0] + "/.."
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root) == b"False True\n"


@pytest.mark.filterwarnings("ignore:mean colour")
def test_recordings_give_the_commands_model_and_nothing_is_written(
    training_recordings, model_path, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    given = training_recordings
    model = k2dnmf_ros.train(target=given.target, background=iter([given.background]))
    assert not list(tmp_path.iterdir())
    model.save("m.npz")
    assert (tmp_path / "m.npz").read_bytes() == model_path.read_bytes()


def test_arrays_with_names_and_boxes():
    _, images, labels = map(list, zip(*run(seconds=48), strict=True))
    labels = [each | {"buoy": None} if "buoy" in each else each for each in labels]
    images, labels = [*images, np.zeros((9, 9), np.uint8)], [*labels, "Gate"]
    with pytest.warns(UserWarning, match=".") as caught:
        model = k2dnmf_ros.train(images=iter(images), labels=labels, **QUICK)
    assert (str(caught[0].message), caught[0].filename) == (
        "left out 1 black, white or flat images",
        __file__,
    )
    assert isinstance(model, Model)
    frame, boxes = showing("gate")
    gate, buoy = model.detect(frame)
    assert gate.matching_degree > 0.8 > buoy.matching_degree
    assert (gate.box, buoy.box) == (pytest.approx(boxes["gate"], abs=0.15), None)
    assert [line.split(":")[0] for line in repr(model).splitlines()] == [
        "Model (not saved), from 48 samples. Held out",
        "  gate",
        "  buoy",
    ]


IMAGE = np.zeros((8, 8, 3), np.uint8)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"images": [IMAGE], "labels": ["gate", "gate"]}, "1 images but 2 labels"),
        ({"images": [IMAGE] * 2, "labels": [True]}, "more images than"),
        ({"images": [IMAGE / 2], "labels": ["gate"]}, r"images\[0\] must be a uint8"),
        ({"images": [IMAGE] * 2, "labels": ["gate", "gtae"]}, r"labels\[1\]: 'gtae' looks like"),
        ({"images": [IMAGE] * 2, "labels": [2, None]}, "2 is no label.*\n.*None is no label"),
        ({"images": [IMAGE], "labels": [["gate", "background"]]}, "no target is in view"),
        ({"images": [IMAGE], "labels": [{"gate": (0, 0, 64, 48)}]}, "fractions from 0 to 1"),
        ({"images": [IMAGE], "labels": [{"gate": "left"}]}, "is no box"),
        ({"images": scenes(True)[:2], "labels": np.ones(2, bool)}, "no background"),
        ({"images": [IMAGE]}, "go with a list of `labels`"),
        ({"labels": ["gate"]}, "must be the path"),
        ({"target": [IMAGE]}, "takes arrays as `images`"),
        ({"sead": 1}, "did you mean seed"),
        ({"seed": -1}, "seed must be"),
        ({}, "no target footage"),
    ],
)
def test_bad_input_is_one_clear_error(arguments, words):
    with pytest.raises(K2dnmfError, match=words):
        k2dnmf_ros.train(**arguments)
