"""Which of a bag's topics is the camera."""

import re
import shlex
from collections.abc import Mapping

from k2dnmf_ros.errors import RecordingError


def choose_topic(bag: str, counts: Mapping[str, int], wanted: str, flag: str = "--topic ") -> str:
    """Pick from the image topics and their frame counts, or say what to pass as `flag`."""
    filled = sorted(topic for topic, count in counts.items() if count)
    if wanted:
        for topic in filled:
            if topic.strip("/") == wanted.strip().strip("/"):
                return topic
        raise RecordingError(f"{bag} has no frames on {wanted}; {_offer(filled, counts, flag)}")

    cameras: dict[str, list[str]] = {}
    for topic in filled:
        base = re.sub(r"/(compressed|compressedDepth)$", "", topic)
        if base.rpartition("/")[2] != "debug_image":
            cameras.setdefault(base, []).append(topic)
    if len(cameras) != 1:
        problem = "several cameras" if cameras else "no camera frames"
        raise RecordingError(f"{bag} has {problem}; {_offer(filled, counts, flag)}")
    # The raw twin sorts first and is preferred, unless the recorder lost much of it.
    (twins,) = cameras.values()
    most = max(counts[topic] for topic in twins)
    return next(topic for topic in twins if counts[topic] >= 0.9 * most)


def _offer(topics: list[str], counts: Mapping[str, int], flag: str) -> str:
    if not topics:
        return "record the camera's Image or CompressedImage topic"
    return "add " + " or ".join(
        f"{flag}{shlex.quote(topic)} ({counts[topic]} frames)" for topic in topics
    )
