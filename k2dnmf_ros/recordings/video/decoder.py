"""Packets to frames. Every packet is decoded, and only the frames that are asked for converted."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from k2dnmf_ros.camera.picture import MAX_PIXELS, Picture, Size, check_size
from k2dnmf_ros.errors import FrameError, one_line
from k2dnmf_ros.recordings.recording import Frame, clock_text

_BLANK = -1
_DEEPEST_REORDER = 16
_LONGEST_REORDER = 0.3
"""Seconds by which a packet commonly comes ahead of those shown before it."""
SETTLING = 2 * _DEEPEST_REORDER
"""Packets after which frames have their right times, if decoding began in an open group."""


class Packet(NamedTuple):
    """One compressed picture, with the times of a Frame."""

    content: "av.Packet[Any]"
    time: float
    stamp: int
    received: int


def prepare(codec: av.VideoCodecContext) -> av.VideoCodecContext:
    """Set up a codec that is not open yet."""
    codec.thread_type = "AUTO"
    codec.options = {"max_pixels": str(2 * MAX_PIXELS)}
    return codec


def skimmed(packets: Iterable[Packet], start: float, end: float) -> list[tuple[int, int]]:
    """Return the stamps and bag times that the frames between two times would have."""
    nearby = takewhile(lambda packet: packet.time < end + _LONGEST_REORDER, packets)
    times = [(packet.stamp, packet.received) for packet in nearby if start <= packet.time < end]
    return list(zip(*map(sorted, zip(*times, strict=True)), strict=True))


def _blank() -> "av.Packet[Any]":
    blank: av.Packet[Any] = av.Packet(1)
    blank.update(b"\0")
    blank.pts = _BLANK
    return blank


class Decoder:
    """One pass over a stream of packets, which goes on past any that are bad."""

    def __init__(self, codec: av.VideoCodecContext, *, timed_by_arrival: bool) -> None:
        """`timed_by_arrival` says that the packets' times may follow the order of decoding."""
        self._codec, self._timed_by_arrival = codec, timed_by_arrival
        self._reformatter = VideoReformatter()
        self._waiting: dict[int, list[Any]] = {}
        """The times of each packet whose frame has not come out yet, by the packet's number."""
        self._lost = self._patched = self._before_first = 0
        self._first_trouble = np.inf
        self._packets_are_frames = codec.name != "vp8"  # VP8 has packets that are never shown.
        self._had_error = False
        self.count = 0

    def frames(self, packets: Iterable[Packet]) -> Iterator[Frame]:
        """Yield the frames in the order of showing."""
        for number, packet in enumerate(packets):
            packet.content.pts, packet.content.dts = number, None
            if not packet.content.is_discard:
                self._waiting[number] = list(packet[1:])
            try:
                yield from self._decoded(packet.content)
            except av.FFmpegError:
                self._had_error = True
        # PyAV drops all the frames that the threads still hold if one of them ends in an error, as
        # the last of a cut-off file does. Blank packets push them out one at a time, but would
        # spoil frames that wait to be reordered.
        blanks = 0 if self._codec.has_b_frames else self._codec.thread_count - 1
        for blank in [*(_blank() for _ in range(blanks)), None]:
            with suppress(av.FFmpegError):
                yield from self._decoded(blank)
        self._give_up(list(self._waiting))

    def losses(self) -> list[str]:
        """Describe what the pass could not decode."""
        lost = self._lost if self._had_error or self._packets_are_frames else 0
        damage = [
            f"{count} frames {what}"
            for count, what in ((lost, "could not be decoded"), (self._patched, "are partly lost"))
            if count
        ]
        losses = []
        if self._before_first:
            where = "the first keyframe" if self.count else "any keyframe that can be decoded"
            losses.append(f"left out {self._before_first} frames that come before {where}")
        if damage:
            losses.append(f"{' and '.join(damage)}, the first at {clock_text(self._first_trouble)}")
        return losses

    def _decoded(self, content: "av.Packet[Any] | None") -> Iterator[Frame]:
        for picture in self._codec.decode(content):
            if self._waiting and picture.pts != _BLANK:
                yield self._frame(picture)

    def _frame(self, picture: av.VideoFrame) -> Frame:
        number = picture.pts if picture.pts in self._waiting else min(self._waiting)
        assert number is not None
        reorders = self._codec.has_b_frames
        depth = _DEEPEST_REORDER if reorders and not picture.key_frame else 0
        self._give_up([other for other in self._waiting if other < number - depth])
        if reorders and self._timed_by_arrival:
            self._take_earliest(self._waiting[number])
        time, stamp, received = self._waiting.pop(number)
        if picture.interlaced_frame:  # Each field may have a packet of its own.
            self._packets_are_frames = False
        if picture.is_corrupt:
            self._patched += 1
            self._first_trouble = min(self._first_trouble, time)
        self.count += 1
        return Frame(time, stamp, received, partial(self._convert, picture))

    def _take_earliest(self, own: list[Any]) -> None:
        """Trade times with the waiting packets, so that the frame shown first has the earliest."""
        for column, clock_step in enumerate((np.inf, 2e9, 2e9)):
            near = (t for t in self._waiting.values() if abs(t[column] - own[column]) < clock_step)
            earliest = min(near, key=lambda times: times[column])
            own[column], earliest[column] = earliest[column], own[column]

    def _give_up(self, numbers: list[int]) -> None:
        for number in numbers:
            time = self._waiting.pop(number)[0]
            if self.count:
                self._lost += 1
                self._first_trouble = min(self._first_trouble, time)
            else:
                self._before_first += 1

    def _convert(self, picture: av.VideoFrame, _: Size) -> Picture:
        check_size(picture.width, picture.height)
        try:
            pixels = self._reformatter.reformat(picture, format="bgr24").to_ndarray()
        except av.FFmpegError as error:
            raise FrameError(f"a video frame that cannot be shown: {one_line(error)}") from error
        if turns := round(picture.rotation / 90) % 4:
            pixels = np.ascontiguousarray(np.rot90(pixels, turns))
        return Picture(pixels, (pixels.shape[1], len(pixels)), self._codec.codec.canonical_name)
