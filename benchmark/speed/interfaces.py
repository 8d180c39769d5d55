"""Targets with boxes through each way in and out, on a run and on ten times that run."""

import time
import warnings
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import cv2

import k2dnmf_ros
from benchmark.speed.timing import k2dnmf
from benchmark.synthetic import VGA, fields, record
from benchmark.table import print_table
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.demo.pool import SCENE_SECONDS, TARGETS, Pool

_SEED, _SECONDS, _FPS = 11, 96, 4
_Shot = tuple[Array, dict[str, Box]]


def run(scratch: Path) -> None:
    """Print the seconds that each takes."""
    pool, times = Pool(_SEED), [index / _FPS for index in range(_SECONDS * _FPS)]
    loop = [(cv2.resize(pool.frame(time), VGA), pool.boxes(time)) for time in times]
    small, large = (_measure(scratch / str(turns), loop, turns) for turns in (1, 10))
    rows = ([name, *(f"{each[name]:.1f}" for each in (small, large))] for name in small)
    print_table("Seconds", ["", *(f"{turns * len(loop)} samples" for turns in (1, 10))], rows)


def _measure(folder: Path, loop: list[_Shot], turns: int) -> dict[str, float]:
    shots = list(islice(cycle(loop), turns * len(loop)))
    record(folder / "run", [fields(image, "jpeg") for image, _ in loop], turns * _SECONDS, _FPS)
    labels, model, dataset = (
        _labels(folder, loop, turns),
        folder / "model.npz",
        _yolo(folder, shots),
    )
    evaluate = "evaluate", model, "--labels", labels, "-o", folder / "report"
    commands = {
        "`train`, from a bag and a labels file": ("train", "--labels", labels, "-o", model),
        "`train`, from a YOLO dataset": ("train", "--labels", dataset, "-o", folder / "yolo.npz"),
        "`evaluate`": evaluate,
        "`evaluate --video`": (*evaluate, "--video", folder / "run.mp4"),
    }
    images, boxes = zip(*shots, strict=True)
    calls: dict[str, Callable[[], object]] = {
        "`k2dnmf_ros.train`, from arrays": lambda: k2dnmf_ros.train(images=images, labels=boxes),
        "`k2dnmf_ros.evaluate`": lambda: k2dnmf_ros.evaluate(model, labels=labels),
    }
    seconds = {name: k2dnmf(*arguments)[0] for name, arguments in commands.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            seconds[name] = time.perf_counter() - start
    return seconds


def _labels(folder: Path, loop: list[_Shot], turns: int) -> Path:
    """Label every scene, and box two of its samples."""
    rows, each_scene = ["recording,start,end,label,left,top,right,bottom"], SCENE_SECONDS * _FPS
    for index, (_, boxes) in enumerate(islice(cycle(loop), turns * len(loop))):
        start = index / _FPS
        if index % each_scene == 0:
            rows += [f"run,{start},{start + SCENE_SECONDS},{n}" for n in boxes or ["background"]]
        if index % (each_scene / 2) == 2:
            rows += [f"run,{start},,{n},{','.join(map(str, box))}" for n, box in boxes.items()]
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder / "labels.csv"


def _yolo(folder: Path, shots: list[_Shot]) -> Path:
    """Write a dataset in which every image has its boxes."""
    (images := folder / "dataset" / "train").mkdir(parents=True)
    for index, (image, boxes) in enumerate(shots):
        cv2.imwrite(str(images / f"{index:05}.jpg"), image)
        objects = (
            f"{list(TARGETS).index(name)} {(x0 + x1) / 2} {(y0 + y1) / 2} {x1 - x0} {y1 - y0}\n"
            for name, (x0, y0, x1, y1) in boxes.items()
        )
        (images / f"{index:05}.txt").write_text("".join(objects))
    (images.parent / "data.yaml").write_text(f"train: train\nnames: {list(TARGETS)}\n")
    return images.parent / "data.yaml"
