"""Causes and cures, in the words that the node and `k2dnmf evaluate` share."""

import math

from k2dnmf_ros.camera.picture import Picture
from k2dnmf_ros.detection.detector import FROZEN, TOO_SLOW
from k2dnmf_ros.model.model import Model

_ASPECT_TOLERANCE = 0.1


def explain_blindness(blindness: str) -> str:
    """Put a sample's `blindness` into words."""
    if blindness == FROZEN:
        return (
            "the picture is frozen; restart the camera's driver, or set freeze_timeout to 0 "
            "for a simulator without noise"
        )
    if blindness == TOO_SLOW:
        return "frames come further apart than frame_timeout; raise it, or the camera's frame rate"
    return f"the picture is {blindness}; check the lens, lights and exposure"


def explain_lag(growth: float) -> str:
    """Warn of a lag that has grown by so many seconds."""
    return (
        f"the lag of the frames behind their stamps has grown by {growth:.1f} s; "
        "shorten the camera's queue, or lower its resolution or frame rate"
    )


def camera_mismatches(model: Model, picture: Picture, grey: bool) -> list[str]:
    """Say how a camera differs from every one that the model was trained on."""
    sources, size, found = model.provenance.sources, picture.size, []
    aspects = [source.size[0] / source.size[1] * size[1] / size[0] for source in sources]
    if sources and all(abs(math.log(aspect)) > _ASPECT_TOLERANCE for aspect in aspects):
        found.append(
            f"The camera's shape, {size[0]}x{size[1]}, differs from the "
            f"{sources[0].size[0]}x{sources[0].size[1]} of training: train on this camera"
        )
    if sources and all(source.grey != grey for source in sources):
        now, then = ("grey", "colour") if grey else ("colour", "grey")
        cure = picture.remark or "train on this camera"
        found.append(f"The camera is {now} but training was {then}: {cure}")
    return found
