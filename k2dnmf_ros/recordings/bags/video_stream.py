"""An H.264 or H.265 topic of a bag, as a recording."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import av

from k2dnmf_ros.errors import FrameError
from k2dnmf_ros.recordings.bags.bag import Bag
from k2dnmf_ros.recordings.bags.bitstream import START_CODES, Codec
from k2dnmf_ros.recordings.bags.messages import parse, video_stamp
from k2dnmf_ros.recordings.bags.stream import BagStream
from k2dnmf_ros.recordings.recording import Frame
from k2dnmf_ros.recordings.video.decoder import SETTLING, Decoder, Packet, prepare, skimmed

_PARAMETERS_WITHIN = 1000
"""Messages. A stream that has begun in the middle of a group has another keyframe by then."""
_LARGEST_PACKET = 1 << 26


class _Message(NamedTuple):
    data: bytes
    time: float
    stamp: int
    received: int


def _packet(parts: list[bytes], times: _Message) -> Packet:
    # Copied into FFmpeg's memory. A decoding thread needs the GIL to let go of Python's, and so
    # deadlocks with whoever drops the codec in the middle of a pass.
    data = b"".join(parts)
    content: av.Packet[Any] = av.Packet(len(data))
    content.update(data)
    return Packet(content, times.time, times.stamp, times.received)


class VideoStream(BagStream):
    """A message holds one picture, a part of one, or the parameters of those that follow."""

    def __init__(self, bag: Bag, topic: str, codec: Codec) -> None:
        super().__init__(bag, topic)
        self._codec = codec
        self._count = 0

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        """Yield the frames from `start`, decoding from the keyframe before it."""
        codec = av.CodecContext.create(self._codec.name, "r")
        assert isinstance(codec, av.VideoCodecContext)
        first = self._keyframe_before(self._first_at(start)) if start > 0 else 0
        if first:
            codec.extradata = self._parameters or None
        decoder = Decoder(prepare(codec), timed_by_arrival=True)
        self._count = 0
        for frame in decoder.frames(self._packets(first)):
            if frame.time >= start:
                yield frame
        if start <= 0:
            self.losses = decoder.losses() + self._losses(self._count)

    def skim(self, start: float, end: float) -> list[tuple[int, int]]:
        """Take the times from the packets."""
        return skimmed(self._packets(self._first_at(start)), start, end)

    def _message(self, index: int) -> _Message | None:
        topic, received, read = self._fetch(index)
        try:
            message = parse(topic, read) if read else None
        except FrameError:
            return None
        time = float(self._times[index])
        return message and _Message(bytes(message.data), time, video_stamp(message), received)

    def _messages(self, first: int) -> Iterator[_Message]:
        return filter(None, map(self._message, range(first, self.frame_count)))

    def _packets(self, first: int) -> Iterator[Packet]:
        """Join the messages of each picture, which has the times of its first slice."""
        parts, size, picture = list[bytes](), 0, None
        for message in self._messages(first):
            self._count += 1
            begins = self._codec.picture.search(message.data)
            continues = not begins and (
                not message.data.startswith(START_CODES)
                or self._codec.later_slice.search(message.data)
            )
            if (picture and not continues) or size > _LARGEST_PACKET:
                yield _packet(parts, picture or message)
                parts, size, picture = [], 0, None
            parts.append(message.data)
            size += len(message.data)
            picture = message if begins else picture
        if picture:
            yield _packet(parts, picture)

    def _keyframe_before(self, target: int) -> int:
        """Return the first message of the latest keyframe from which `target` decodes rightly."""
        codec, is_found = self._codec, False
        for index in range(min(target, self.frame_count - 1), -1, -1):
            data = message.data if (message := self._message(index)) else b""
            if not (picture := codec.picture.search(data)):
                if is_found and codec.later_slice.search(data):
                    return index + 1
                continue
            if is_found:
                return index + 1
            is_found = bool(codec.keyframe.match(data, picture.start())) or (
                index <= target - SETTLING
                and bool(codec.open_keyframe.search(data, 0, picture.end()))
            )
        return 0

    @cached_property
    def _parameters(self) -> bytes:
        """The first parameter sets. Some encoders send them only once."""
        found = b""
        for message in islice(self._messages(0), _PARAMETERS_WITHIN):
            picture = self._codec.picture.search(message.data)
            found += message.data[: picture.start()] if picture else message.data
            if picture and self._codec.parameters.search(found):
                return found
            found = b"" if picture else found
        return b""
