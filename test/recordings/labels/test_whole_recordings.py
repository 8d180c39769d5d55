from pathlib import Path

import pytest

from k2dnmf_ros.errors import LabelError, RecordingError
from k2dnmf_ros.recordings.footage import gather_footage, target_names
from support.labels import BOXES, annotate_images


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in ("T", "B", "depth=3"):
        Path(folder).mkdir()
        for number in range(12):
            Path(folder, f"{number}.png").touch()
    for name in ("a.mp4", "b.mp4", "c.mp4", "T/Thumbs.db", "T/notes.txt"):
        Path(name).touch()


def labels_of(footage):
    return {each.path.name: [row.label for row in each.rows] for each in footage}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["red buoy=a.mp4", Path("gate=a.mp4")], {"a.mp4": ["red buoy", "gate"]}),
        (["depth=3"], {"depth=3": ["target"]}),
        (["gate=depth=3"], {"depth=3": ["gate"]}),
        (["x=1=a.mp4"], {"a.mp4": ["x=1"]}),
        ("gate=~/a.mp4", {"a.mp4": ["gate"]}),
        (["gate=[ab].mp4"], {"a.mp4": ["gate"], "b.mp4": ["gate"]}),
        (
            ["a.mp4", "bin=b.mp4", "c.mp4"],
            {"a.mp4": ["target"], "b.mp4": ["bin"], "c.mp4": ["bin"]},
        ),
        ([["gate=a.mp4"], ["b.mp4"]], {"a.mp4": ["gate"], "b.mp4": ["target"]}),
    ],
)
def test_a_name_labels_whole_recordings(given, expected):
    assert labels_of(gather_footage(given)) == expected


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (["gate=gone"], "^gone: no such"),
        (["gate=*.mkv"], "no such"),
        (["~run3"], "~run3: no such"),
        (["gate=", "a.mp4"], "no space"),
        (["=a.mp4"], "label is missing"),
        (["gate=a.mp4", "gtae=b.mp4"], "slip"),
    ],
)
def test_a_bad_argument_says_why(given, words):
    with pytest.raises((LabelError, RecordingError), match=words):
        gather_footage(given)


@pytest.mark.parametrize("prefix", ["", "gate="])
def test_the_images_of_a_folder_are_the_same_as_the_folder(prefix):
    def passes(footage):
        return [(each.path, annotate_images(each)) for each in footage]

    expected = passes(gather_footage([f"{prefix}T"], ["B"]))
    as_a_shell_would = [f"{prefix}T/*"] if prefix else sorted(Path("T").iterdir())
    assert passes(gather_footage(as_a_shell_would, sorted(Path("B").iterdir()))) == expected


def test_some_images_of_one_folder_keep_their_order_and_their_own_labels():
    (footage,) = gather_footage(["gate=T/1*.png", "buoy=T/10.png"], ["T/2.png"])
    assert [image.name for image in footage.images] == ["1.png", "2.png", "10.png", "11.png"]
    found, _ = annotate_images(footage)
    assert [each.targets for each in found] == [{"gate"}, set(), {"gate", "buoy"}, {"gate"}]
    assert all(each.is_labelled for each in found)
    with pytest.raises(LabelError, match="overlaps"):
        gather_footage(["T/3.png"], ["T"])


def test_rows_about_single_images_join_their_folder():
    Path("labels.csv").write_text(BOXES + "T/10.png,0,,buoy,0,0,1,1\nT/2.png,0,1,ignore\n")
    footage = gather_footage(["gate=T"], labels="labels.csv", unlabelled=["T", "a.mp4"])
    assert target_names(footage) == ("gate", "buoy")
    assert footage[1].rows == ()
    found, _ = annotate_images(footage[0])
    assert [index for index, each in enumerate(found) if each.boxes] == [10]
    assert [index for index, each in enumerate(found) if not each.is_labelled] == [2]
    Path("labels.csv").write_text(BOXES + "T/2.png,4,8,gate\n")
    with pytest.raises(LabelError, match=r"line 2.*one image"):
        gather_footage(labels="labels.csv")
