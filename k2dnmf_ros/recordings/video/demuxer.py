"""The packets of a video file with their times, from the start or from near a given time."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.format import Flags
from av.stream import Disposition

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.timeline import LONGEST_PAUSE
from k2dnmf_ros.recordings.video.decoder import Packet, prepare

_LONGEST_BELIEVED = 6 * 3600
"""Seconds. A file that claims to last longer may well hide a step of its clock."""
_ERRORS_IN_A_ROW = 100
_TEXT_FORMATS = ("tty", "bin")
"""FFmpeg will play a text file as a terminal animation."""
_RAW, _MAY_JUMP = (flag.value for flag in (Flags.no_timestamps, Flags.ts_discont))
ASSUMED_RATE = 25


class _Keyframe(NamedTuple):
    time: float
    position: int
    ticks: int
    """Its time as the file has it."""
    shift: int
    """What the steps of the clock before it add to that."""


class Demuxer:
    """Serves one pass at a time.

    A finished MP4, Matroska or AVI file is sought by its own index. A raw stream, MPEG-TS or an
    unfinished file has none to trust, so its keyframes are noted as they are first passed.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._open()
        stream, kind = self.stream, self._container.format
        self._is_raw = bool(kind.flags & _RAW)
        self._seeks_by_byte = self._is_raw or bool(kind.flags & _MAY_JUMP)
        self.timed_by_arrival = self._is_raw or kind.name == "avi"
        stated = stream.average_rate or stream.guessed_rate
        rate = stream.codec_context.framerate if self._is_raw else stated
        self.is_rate_assumed = self._is_raw and not rate
        period = 1 / Fraction(rate or ASSUMED_RATE)
        self.period = float(period)
        self._tick = period if self._is_raw else stream.time_base or period
        self._ticks_a_frame = max(round(period / self._tick), 1)
        self._origin = 0 if self.timed_by_arrival else stream.start_time
        self.promised = 0.0 if self._seeks_by_byte else self._promised_duration()
        """The seconds that the header speaks of, or 0."""
        self._keyframes: list[_Keyframe] = []
        self.steps: dict[float, float] = {}
        """The size of each step of the clock that has been passed, by its time."""
        self.sound_reached = 0.0
        self.is_damaged = False

    def close(self) -> None:
        """Close the file."""
        self._container.close()

    def packets(self, start: float) -> Iterator[Packet]:
        """Yield the packets from a keyframe before `start` to the end."""
        if start > 0:
            with suppress(av.FFmpegError):
                if found := self._by_index(start) if self.promised else self._by_scan(start):
                    return found
        if self._is_used:
            self.close()
            self._open()
        return self._timed(self._read())

    def _open(self) -> None:
        refusal = f"{self._path} is not a bag, a playable video or a folder of images"
        try:
            self._container = av.open(
                str(self._path.resolve()),
                container_options={"protocol_whitelist": "file"},
                metadata_errors="replace",
            )
        except av.FFmpegError as error:
            raise RecordingError(f"{refusal} ({error.strerror})") from error
        streams = [
            each
            for each in self._container.streams.video
            if each.codec_context and not each.disposition & Disposition.attached_pic
        ]
        if not streams or self._container.format.name in _TEXT_FORMATS:
            self.close()
            raise RecordingError(refusal)
        self.stream, self._is_used = streams[0], False
        prepare(self.stream.codec_context)

    def _promised_duration(self) -> float:
        stream, container = self.stream, self._container
        if container.format.name == "avi":
            seconds = stream.frames * self.period
        elif stream.duration:
            seconds = self._seconds(stream.duration)
        else:  # Matroska gives the time of the end, however late the start.
            seconds = (container.duration or 0) / av.time_base - self._seconds(self._origin or 0)
        return seconds if 0 < seconds < _LONGEST_BELIEVED and self._origin is not None else 0.0

    def _seconds(self, ticks: int) -> float:
        return ticks * self._tick.numerator / self._tick.denominator

    def _by_index(self, start: float) -> Iterator[Packet] | None:
        target, margin = min(start, _LONGEST_BELIEVED), 1
        while target > 0:
            self._is_used = True
            ticks = (self._origin or 0) + int(target / self._tick) - 1
            self._container.seek(ticks, stream=self.stream)
            packets = self._timed(self._read())
            first = next(packets, None)
            if first and first.content.is_keyframe and first.time < start:
                return chain([first], packets)
            target, margin = min(target, self.promised) - margin, 4 * margin
        return None

    def _by_scan(self, start: float) -> Iterator[Packet] | None:
        if not self._keyframes or self._keyframes[-1].time < start:
            unseen = self._resume(self._keyframes[-1]) if self._keyframes else self.packets(0)
            next((packet for packet in unseen if packet.time >= start), None)
        at = bisect_left(self._keyframes, start, key=lambda keyframe: keyframe.time)
        return self._resume(self._keyframes[at - 1]) if at > 1 else None

    def _resume(self, keyframe: _Keyframe) -> Iterator[Packet]:
        with suppress(av.FFmpegError):
            if self._seeks_by_byte:
                self._container.seek(keyframe.position, unsupported_byte_offset=True)
            else:
                self._container.seek(keyframe.ticks, stream=self.stream)
        packets = self._read()
        first = next(packets, None)
        if first and first.pos is not None and first.pos <= keyframe.position:
            packets = chain([first], packets)
        else:
            self.close()
            self._open()
            packets = self._read()
        rest = dropwhile(lambda packet: (packet.pos or 0) < keyframe.position, packets)
        return self._timed(rest, keyframe)

    def _read(self) -> Iterator["av.Packet[Any]"]:
        self._is_used, errors = True, 0
        while errors < _ERRORS_IN_A_ROW:
            try:
                for packet in self._container.demux(self.stream, *self._container.streams.audio):
                    if packet.size and packet.stream_index == self.stream.index:
                        errors = 0
                        yield packet
                    elif packet.size and packet.pts is not None:
                        seconds = float(packet.pts * packet.time_base)
                        self.sound_reached = seconds - self._seconds(self._origin or 0)
                return
            except (av.FFmpegError, IndexError):  # PyAV trips over a stream that damage invents.
                self.is_damaged, errors = True, errors + 1

    def _timed(
        self, packets: Iterator["av.Packet[Any]"], keyframe: _Keyframe | None = None
    ) -> Iterator[Packet]:
        expected, shift = (keyframe.ticks, keyframe.shift) if keyframe else (None, 0)
        step_back = -max(1.0, 20 * self.period)  # Reordered frames go back by less.
        step_forward = _LONGEST_BELIEVED if self.promised else LONGEST_PAUSE
        for packet in packets:
            ticks = None if self._is_raw else packet.dts if self.timed_by_arrival else packet.pts
            ticks = (expected or 0) if ticks is None else ticks
            self._origin = ticks if self._origin is None else self._origin
            step = 0 if expected is None else ticks - expected
            if step_back < self._seconds(step) < step_forward:
                step = 0
            shift -= step
            time = self._seconds(ticks + shift - self._origin)
            if step:
                self.steps[time] = self._seconds(step)
            following = ticks + self._ticks_a_frame
            expected = following if step or expected is None else max(expected, following)
            is_new = not self._keyframes or self._keyframes[-1].time < time
            if packet.is_keyframe and is_new and not self.promised and packet.pos is not None:
                self._keyframes.append(_Keyframe(time, packet.pos, ticks, shift))
            stamp = round(time * 1e9)
            yield Packet(packet, time, stamp, stamp)
