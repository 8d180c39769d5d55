"""One frame, through the Python interface and through the decoder."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2

from benchmark.networks import MOBILENET, RESNET, fastest
from benchmark.speed.timing import in_turn
from benchmark.synthetic import FULL_HD, VGA, fields, frames, model_of_four
from benchmark.table import print_table
from k2dnmf_ros import Model
from k2dnmf_ros.camera.message import decode

_ENCODINGS = ("rgb8", "bgra8", "mono16", "bayer_rggb8", "yuyv", "nv21", "jpeg", "png")


def run(scratch: Path) -> None:
    """Print the frame tables."""
    model, four = Model.load(scratch / "model.npz"), model_of_four()
    mobilenet, resnet = fastest(MOBILENET), fastest(RESNET)

    def with_a_box(image: Any) -> object:
        return max(four.detect(image), key=lambda each: each.matching_degree).box

    rows = []
    for size in ((160, 120), VGA, (1280, 720), FULL_HD, (3840, 2160)):
        images = frames(True, size, 2)
        contenders = model.matching_degree, four.detect, with_a_box, mobilenet, resnet
        *times, small, large = in_turn(*((each, images) for each in contenders))
        cells = [f"{1e3 * each:.2f}" for each in (*times, small, large)]
        ratios = [f"{peer / times[-1]:.1f}×" for peer in (small, large)]
        rows.append([f"{size[0]}×{size[1]}", *cells, *ratios])
    header = ["frame", "one target", "four", "four and a box", MOBILENET, RESNET]
    print_table("Milliseconds a frame", [*header, *(f"against {n}" for n in header[-2:])], rows)

    def from_message(message: Any) -> float:
        return model.matching_degree(decode(message, model.extractor.framing.needed).pixels)

    rows = []
    for encoding in _ENCODINGS:
        messages = [
            SimpleNamespace(**fields(image, encoding)) for image in frames(True, FULL_HD, 2)
        ]
        ours, theirs = in_turn(
            (from_message, messages), (lambda m: mobilenet(_bgr(decode(m).pixels)), messages)
        )
        rows.append([encoding, *_compared(ours, theirs)])
    print_table(
        "Milliseconds from a 1080p message", ["encoding", "one target", MOBILENET, "ratio"], rows
    )


def _bgr(pixels: Any) -> Any:
    """Spare the peer the slow copy of a channel-reversed view; the order costs it nothing."""
    if pixels.ndim == 2:
        return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    return pixels[..., ::-1] if pixels.strides[2] < 0 else pixels


def _compared(ours: float, theirs: float) -> list[str]:
    return [f"{1e3 * ours:.2f}", f"{1e3 * theirs:.2f}", f"{theirs / ours:.1f}×"]
