"""One frame, through the Python interface and through the decoder."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2

from benchmark.networks import RESNET, fastest
from benchmark.speed.timing import in_turn
from benchmark.synthetic import FULL_HD, VGA, fields, frames
from benchmark.table import print_table
from k2dnmf_ros import Model
from k2dnmf_ros.camera.message import decode

_ENCODINGS = ("rgb8", "bgra8", "mono16", "bayer_rggb8", "yuyv", "nv21", "jpeg", "png")


def run(scratch: Path) -> None:
    """Print the frame tables."""
    model, resnet = Model.load(scratch / "model.npz"), fastest(RESNET)
    skipping = fastest(RESNET)
    rows = []
    for size in ((160, 120), VGA, (1280, 720), FULL_HD, (3840, 2160)):
        images = frames(True, size, 2)
        ours, theirs, hasty = in_turn(
            *((f, images) for f in (model.matching_degree, resnet, skipping))
        )
        rows.append([f"{size[0]}×{size[1]}", *_compared(ours, theirs), *_compared(ours, hasty)[1:]])
    header = ["frame", "ours, ms", "peer, ms", "ratio", "peer with a bilinear resize", "ratio"]
    print_table("Model.matching_degree", header, rows)

    def from_message(message: Any) -> float:
        return model.matching_degree(decode(message, model.extractor.framing.needed).pixels)

    rows = []
    for encoding in _ENCODINGS:
        messages = [
            SimpleNamespace(**fields(image, encoding)) for image in frames(True, FULL_HD, 2)
        ]
        ours, theirs = in_turn(
            (from_message, messages), (lambda m: resnet(_bgr(decode(m).pixels)), messages)
        )
        rows.append([encoding, *_compared(ours, theirs)])
    print_table("From a 1080p message", ["encoding", "ours, ms", "peer, ms", "ratio"], rows)


def _bgr(pixels: Any) -> Any:
    """Spare the peer the slow copy of a channel-reversed view; the order costs it nothing."""
    if pixels.ndim == 2:
        return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    return pixels[..., ::-1] if pixels.strides[2] < 0 else pixels


def _compared(ours: float, theirs: float) -> list[str]:
    return [f"{1e3 * ours:.2f}", f"{1e3 * theirs:.1f}", f"{theirs / ours:.1f}×"]
