"""From a bag's topic to the right kind of recording."""

from contextlib import suppress

from k2dnmf_ros.camera.message import IMAGE
from k2dnmf_ros.errors import FrameError, RecordingError
from k2dnmf_ros.recordings.bags.bag import Bag
from k2dnmf_ros.recordings.bags.bitstream import Codec, codec_of
from k2dnmf_ros.recordings.bags.messages import parse
from k2dnmf_ros.recordings.bags.stream import ImageStream
from k2dnmf_ros.recordings.recording import Recording

_MESSAGES_TRIED = 30
_STILL_PICTURES = (b"\xff\xd8\xff", b"\x89PNG")


def open_camera(bag: Bag, name: str) -> Recording:
    """Open a camera topic. Its first messages tell whether it is video."""
    topic = bag.topics[name]
    if topic.type != IMAGE and (codec := _video_codec(bag, name)):
        # PyAV is loaded only for video.
        from k2dnmf_ros.recordings.bags.video_stream import VideoStream

        return VideoStream(bag, name, codec)
    if topic.is_video_type:
        raise RecordingError(
            f"{bag.path} has neither H.264 nor H.265 with start codes on {name}: "
            f"record one of those, or JPEG; {bag.listing()}"
        )
    return ImageStream(bag, name)


def _video_codec(bag: Bag, name: str) -> Codec | None:
    for storage in (each for each in bag.storages if name in each.frames):
        for row in storage.frames[name][:_MESSAGES_TRIED].tolist():
            with suppress(FrameError):
                read = storage.fetch(*row)
                head = bytes(parse(storage.topics[name], read).data[:8]) if read else b""
                if head.startswith(_STILL_PICTURES):
                    return None
                if codec := codec_of(head):
                    return codec
    return None
