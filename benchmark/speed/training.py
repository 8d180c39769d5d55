"""`k2dnmf train`, on the usual footage, on ten times as much, and at the paper's size."""

import shutil
from pathlib import Path

import numpy as np

from benchmark.networks import RESNET, fastest
from benchmark.speed.timing import in_turn, k2dnmf
from benchmark.synthetic import FOUR_TARGETS, VGA, fields, frames, record
from benchmark.table import print_table
from k2dnmf_ros import Model
from k2dnmf_ros.arrays import Array
from k2dnmf_ros.features.columns import pixel_columns

_CASES = (
    (1, 1200, "bgr8", "sqlite3"),
    (1, 1200, "jpeg", "mcap"),
    (4, 1200, "jpeg", "mcap"),
    (1, 120, "jpeg", "mcap"),
    (1, 12_000, "jpeg", "mcap"),
)
"""Targets, samples, encoding and storage."""


def run(scratch: Path) -> None:
    """Print the training table, and the paper preset's figures."""
    resnet, output, rows = fastest(RESNET), scratch / "trained.npz", []
    images = {side: frames(side, VGA) for side in (True, False)}
    for targets, samples, encoding, storage in _CASES:
        folder, options = scratch / "bags", list[object]()
        for name, order in [*list(FOUR_TARGETS.items())[:targets], ("", [0, 1, 2])]:
            messages = [fields(image[..., order], encoding) for image in images[bool(name)]]
            length = samples / 8 / (targets if name else 1)
            bag = record(folder / (name or "background"), messages, length, storage=storage)
            options += ["--target", f"{name}={bag}"] if name else ["--background", bag]
        seconds, peak = k2dnmf("train", *options, "-o", output)
        (theirs,) = in_turn((resnet, images[True][:2]))
        rows.append(
            [
                targets,
                f"{samples}, {encoding} in {storage}",
                f"{seconds:.1f}",
                f"{samples * theirs / seconds:.1f}×",
                f"{peak:.0f}",
                f"{output.stat().st_size / 1e6:.2f}",
            ]
        )
        shutil.rmtree(folder)
    header = [
        "targets",
        "samples",
        "seconds",
        "against ResNet-18 embedding them",
        "peak MB",
        "model MB",
    ]
    print_table("k2dnmf train, from 640×480 bags at 24 fps", header, rows)
    _paper(scratch, images[True])


def _paper(scratch: Path, images: list[Array]) -> None:
    bag = record(scratch / "paper", [fields(image, "bgr8") for image in images], 250, fps=4)
    seconds, peak = k2dnmf("train", "--preset=paper", "--target", bag, "-o", scratch / "paper.npz")
    model = Model.load(scratch / "paper.npz")
    framing, (bases,) = model.extractor.framing, model.extractor.all_bases
    columns = pixel_columns(framing.recolour(framing.fit(images[0])))
    # The literal formula is a sum over the training frames, so it is timed on 25 and scaled.
    A = np.tile(columns, (25, 1))
    E = np.resize(bases.E, (len(A), bases.E.shape[1]))
    ours, literal = in_turn(
        (model.matching_degree, images[:2]),
        (lambda frame: E.T @ bases.landmarks.kernel(A, frame) @ bases.R, [columns]),
    )
    print(
        f"\nThe paper preset on 1000 frames: {seconds:.1f} s, {peak:.0f} MB; a frame takes "
        f"{1e3 * ours:.2f} ms, {40 * literal / ours:.0f}× faster than the literal "
        f"{40 * literal:.2f} s"
    )
