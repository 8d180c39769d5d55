"""Which of a bag's topics is the camera."""

import re
import shlex
from collections.abc import Mapping

from k2dnmf_ros.errors import RecordingError

_TRANSPORT = re.compile(r"/(compressed|compressedDepth|zstd|ffmpeg|foxglove|h26[45])$")


def choose_topic(
    bag: str, counts: Mapping[str, int], wanted: str, flag: str = "--topic ", listing: str = ""
) -> str:
    """Pick from the camera topics and their frame counts, or say what to pass as `flag`.

    A refusal ends with `listing`.
    """
    filled = camera_topics(counts)
    offer = "; ".join(filter(None, [_offer(filled, counts, flag), listing]))
    if wanted:
        for topic in sorted(counts):
            if counts[topic] and topic.strip("/") == wanted.strip().strip("/"):
                return topic
        raise RecordingError(f"{bag} has no frames on {wanted}; {offer}")

    cameras: dict[str, list[str]] = {}
    for topic in filled:
        base = _TRANSPORT.sub("", topic)
        if base.rpartition("/")[2] != "debug_image":
            cameras.setdefault(base, []).append(topic)
    if len(cameras) != 1:
        problem = "several cameras" if cameras else "no camera frames"
        raise RecordingError(f"{bag} has {problem}; {offer}")
    # The raw twin sorts first and is preferred, unless the recorder lost much of it.
    (twins,) = cameras.values()
    most = max(counts[topic] for topic in twins)
    return next(topic for topic in twins if counts[topic] >= 0.9 * most)


def camera_topics(counts: Mapping[str, int]) -> list[str]:
    """List the topics that have frames, without the `/zstd` twins, which cannot be decoded."""
    filled = sorted(topic for topic, count in counts.items() if count)
    bases = {_TRANSPORT.sub("", topic) for topic in filled if not topic.endswith("/zstd")}
    return [t for t in filled if not (t.endswith("/zstd") and t.removesuffix("/zstd") in bases)]


def _offer(topics: list[str], counts: Mapping[str, int], flag: str) -> str:
    if not topics:
        return "record the camera's Image, CompressedImage, H.264 or H.265 topic"
    return "add " + " or ".join(
        f"{flag}{shlex.quote(topic)} ({counts[topic]} frames)" for topic in topics
    )
