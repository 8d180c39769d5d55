"""The page steps through the very samples that training takes, and boxes land on them."""

import math

import cv2
import numpy as np
import pytest

from k2dnmf_ros.demo.bag_writer import START
from k2dnmf_ros.labelling import reel, views
from k2dnmf_ros.labelling.commands import COMMANDS
from k2dnmf_ros.labelling.session import open_session
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.reading import samples_from
from k2dnmf_ros.settings import TrainingSettings
from support.recordings import write_bag, write_folder, write_timed_bag
from support.video import as_messages, barcodes, encoded, number_of, write_movie, write_video_bag

_DROPOUT = [START + (index + 400 * (index > 50)) * 10**9 // 30 for index in range(100)]
KINDS = {
    "folder": lambda path: write_folder(path, barcodes(16)),
    "video": lambda path: write_movie(path.with_suffix(".mp4"), barcodes(90)),
    "H.264 bag": lambda path: write_video_bag(path, as_messages(encoded(barcodes(90)))),
    # The first two samples are then one frame apart.
    "bag": lambda path: write_bag(path, barcodes(90), fps=30, start=START + 240_000_000),
    "dropout": lambda path: write_timed_bag(path, zip(_DROPOUT, barcodes(100), strict=True)),
}


@pytest.fixture(params=KINDS)
def path(request, tmp_path):
    return KINDS[request.param](tmp_path / "run")


def test_any_walk_meets_the_samples_of_a_whole_pass_in_bounded_memory(path, monkeypatch):
    monkeypatch.setattr(reel, "_MOST_BYTES", 8000)
    with open_recording(path) as recording:
        whole = samples_from(recording, 0, 4, reel.LARGEST)
        numbers = {frame.time: number_of(picture.pixels) for frame, picture in whole}
        viewed, rng = reel.Reel(recording, 4), np.random.default_rng(0)
        for time in rng.permutation([*numbers, *rng.uniform(0, recording.duration + 1, 15)]):
            viewed.read_towards(time - 1, time + 1)
            for still, wanted in (
                (viewed.first_from(time), min((t for t in numbers if t >= time), default=None)),
                (viewed.last_before(time), max((t for t in numbers if t < time), default=None)),
            ):
                assert (still and still.time) == wanted
                if still:
                    pixels = cv2.imdecode(np.frombuffer(still.jpeg, np.uint8), cv2.IMREAD_COLOR)
                    assert number_of(pixels) == numbers[wanted]
        assert len(viewed._stills) < len(numbers)
        assert sum(len(still.jpeg) for still in viewed._stills) <= 8000


def test_each_sample_means_to_training_what_the_page_shows(path, tmp_path):
    labels = tmp_path / "labels.csv"
    with open_session([path], labels, None, "", TrainingSettings()) as session:

        def walk():
            time = -math.inf
            while (shown := views.sample(session, session.clips[0], "after", time))["time"] > time:
                time = shown["time"]
                yield shown

        COMMANDS["fill"](session, {"recording": 0})
        for index, shown in enumerate(walk()):
            if index % 3 == 1:
                box = {"label": "gate", "time": shown["time"], "box": [index / 100, 0, 1, 1]}
                COMMANDS["box"](session, {"recording": 0, **box})
        on_page = [(each["targets"], [box["box"] for box in each["boxes"]]) for each in walk()]

    [footage] = gather_footage(labels=labels)
    with footage.open() as recording:
        annotator = footage.annotator(recording, 4)
        trained = [annotator.at(frame) for frame, _ in samples_from(recording, 0, 4, (64, 48))]
    assert all(each.is_labelled for each in trained)
    assert on_page == [(list(each.targets), list(each.boxes.get("gate", ()))) for each in trained]
    assert on_page == [
        (["gate"], [(index / 100, 0, 1, 1)]) if index % 3 == 1 else ([], [])
        for index in range(len(trained))
    ]
