import hashlib
import random

import numpy as np
import pytest

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.footage import gather_footage, target_names
from support.labels import annotate_images

GATE = "0 0.5 0.5 0.5 0.25\n"
ROBOFLOW = """\
train: ../train/images
val: ../valid/images
test: ../test/images

nc: 2
names: ['gate', 'buoy']

roboflow:
  workspace: pool
  version: 3
"""


@pytest.fixture
def dataset(tmp_path):
    """Write `data.yaml` and images with their label files, of which None is a missing one."""

    def write(text, images, **more):
        root = tmp_path / "export"
        for name, labels in images.items():
            files = {root / name: ""}
            if labels is not None:
                files[(root / name.replace("images", "labels")).with_suffix(".txt")] = labels
            for file, content in files.items():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(content, encoding="utf-8")
        (root / "data.yaml").write_text(text, encoding="utf-8")
        return gather_footage(labels=root / "data.yaml", **more)

    return write


def exported(split, frame, copy=0, video="dive_mp4"):
    digest = hashlib.sha256(f"{frame} {copy}".encode()).hexdigest()[:32]
    return f"{split}/images/{video}-{frame}_jpg.rf.{digest}.jpg"


@pytest.mark.parametrize(
    ("text", "folder"),
    [
        (ROBOFLOW, "train/images"),
        ("train: Pool-3/train/images\nnames:\n- gate\n", "train/images"),
        ("train: /content/Pool-3/train\nnames: [gate]\n", "train/images"),
        ("train: C:\\data\\pool\\train\\images\nnames: [gate]\n", "train/images"),
        ("path: ../datasets/pool\ntrain: images/train\ntest:\nnames:\n  0: gate\n", "images/train"),
        ("path: sub\ntrain: [images/a, images/b]\nnames: {'0': gate}\n", "sub/images/a"),
        ("train: images\nnames: [gate]\nkpt_shape: [1, 2]\n", "images/deep/er"),
        ("train: obj\nnames: [gate]\n", "obj"),
        ("train: train.txt\nnames: [gate]\n", "images/all"),
    ],
)
def test_layouts_as_the_tools_write_them(dataset, tmp_path, text, folder):
    (tmp_path / "export/sub/images/b").mkdir(parents=True)
    (tmp_path / "export/train.txt").write_text("./images/all/a.b.jpg\r\n\r\n")
    labels = GATE.replace("\n", " 0.5 0.5\n") if "kpt" in text else GATE
    (footage,) = dataset(text, {f"{folder}/a.b.jpg": labels})
    (found,), warnings = annotate_images(footage)
    assert (found.boxes, warnings) == ({"gate": ((0.25, 0.375, 0.75, 0.625),)}, [])


def test_an_export_is_not_mistaken_for_the_dataset_above_it(dataset, tmp_path):
    (tmp_path / "train/images").mkdir(parents=True)
    (footage,) = dataset(ROBOFLOW, {"train/images/a.jpg": GATE})
    assert footage.path == tmp_path / "export/train/images"


def test_polygons_turned_boxes_and_images_without_objects(dataset):
    labels = [
        "1 0.1 0.2 0.5 0.3 0.3 0.6",
        "\ufeff1.0 0.5 -0.1 0.9 0.3 0.5 0.7 0.1 0.3\r\n\r\n" + GATE + GATE,
        "0 0.5 0.5 0 0",
        "\n",
        None,
    ]
    (footage,) = dataset(ROBOFLOW, {f"train/images/{n}.png": text for n, text in enumerate(labels)})
    found, (warning,) = annotate_images(footage)
    assert np.allclose(found[0].boxes["buoy"], [(0.1, 0.2, 0.5, 0.6)])
    assert np.allclose(found[1].boxes["buoy"], [(0.1, 0, 0.9, 0.7)])
    assert (len(found[1].boxes["gate"]), found[2].boxes) == (1, {})
    assert [each.label("gate") for each in found] == [
        *("background", "gate", "gate", "background", "background")
    ]
    assert "1 of 5 images have no label file" in warning
    assert target_names([footage]) == ("gate", "buoy")


def test_class_names_are_text_and_never_slips(dataset):
    names = "[buoy, bouy, no, 007, unused, Buoy, Background, ignore]"
    images = {f"train/images/{n}.jpg": f"{n} 0.5 0.5 1 1" for n in (0, 1, 2, 3, 5, 6, 7)}
    (footage,) = dataset(f"train: train/images\nnames: {names}", images)
    assert footage.targets == ("buoy", "bouy", "no", "007")
    assert [each.label("buoy") for each in annotate_images(footage)[0][-3:]] == [
        *("buoy", "background", "ignore")
    ]


def test_copies_share_a_source_and_frames_are_in_video_order(dataset):
    images = {
        exported("train", frame, copy, video): f"0 0.5 0.5 {frame / 100} 1"
        for video in ("a_mp4", "b_mp4")
        for frame in (100, 9, 10)
        for copy in range(3)
    }
    found, _ = annotate_images(dataset(ROBOFLOW, images)[0])
    order = [(video, frame) for video in "ab" for frame in (9, 10, 100) for _ in range(3)]
    assert [each.source for each in found] == [f"{video}_mp4-{frame}" for video, frame in order]
    widths = [each.boxes["gate"][0][2] - each.boxes["gate"][0][0] for each in found]
    assert widths == pytest.approx([frame / 100 for _, frame in order])


def test_evaluation_takes_the_other_splits(dataset):
    images = {"train/images/a.jpg": GATE, "valid/images/b.jpg": GATE}
    (valid,) = dataset(ROBOFLOW, images, held_out=True)
    assert [image.name for image in valid.images] == ["b.jpg"]
    assert "cannot find ../test/images" in valid.warnings[0]
    _, test = dataset(ROBOFLOW, {"test/images/c.jpg": None}, held_out=True)
    (found,), (warning,) = annotate_images(test)
    assert not found.is_labelled
    assert "none is labelled" in warning


@pytest.mark.parametrize(
    ("held_out", "name", "words"),
    [
        (range(32, 40), exported, ""),
        (random.Random(0).sample(range(40), 8), exported, "8 are numbered next to"),
        (range(0, 40, 5), lambda split, n: f"{split}/images/f{30 * n}.png", "8 are numbered next"),
        (range(0, 40, 5), lambda split, n: exported(split, n, video=split), ""),
        (range(32, 40), lambda split, n: exported(split, n % 37, n), "3 are copies"),
        (range(32, 40), lambda split, n: f"{split}/images/{n % 32}.png", ""),
    ],
    ids=["tail", "shuffled", "every 30th", "other video", "copies", "numbered apart"],
)
def test_a_split_that_training_gives_away_draws_a_warning(dataset, held_out, name, words):
    images = {name("valid" if n in held_out else "train", n): GATE for n in range(40)}
    (footage,) = dataset(ROBOFLOW.replace("test: ../test/images", ""), images, held_out=True)
    _, warnings = annotate_images(footage)
    assert [words in warning for warning in warnings] == ([True] if words else [])


@pytest.mark.parametrize(
    ("text", "labels", "words"),
    [
        (ROBOFLOW, GATE + "2 0.5 0.5 0.1 0.1", r"a.txt line 2: class 2 is not among"),
        (ROBOFLOW, "0 320 240 50 50\ngate 0 0 1 1", r"line 1.*pixels\n.*line 2.*class number"),
        (ROBOFLOW, "0 0.5 0.5 0.1 0.1 0.93", "x, y, width and height"),
        (ROBOFLOW, "0 0.5 0.5 nan 0.1", "fractions"),
        (ROBOFLOW, None, "no image has a label file.*train/labels/a.txt"),
        (ROBOFLOW.replace("nc: 2", "nc: 3"), GATE, "nc is 3, but there are 2"),
        (ROBOFLOW.replace("../train", "../gone"), GATE, "cannot find ../gone/images"),
        ("train: train/images\nnames:\n  0: gate\n  0: buoy", GATE, "line 3 comes again"),
        ("train: train/images\nnames: gate, buoy", GATE, "names must be a list"),
        ("train: {a: b}\nnames: [gate]", GATE, "train must be a path"),
        ("names: [gate]", GATE, "no images in a train split"),
        ("names: [gate", GATE, "not valid YAML"),
        ("/**:\n  ros__parameters: {}", GATE, "not a YOLO dataset"),
        ("train: train/images\nnc: 17", "".join(f"{n} .5 .5 1 1\n" for n in range(17)), "most 16"),
    ],
)
def test_a_bad_dataset_says_why(dataset, text, labels, words):
    with pytest.raises(LabelError, match=words):
        dataset(text, {"train/images/a.jpg": labels})
