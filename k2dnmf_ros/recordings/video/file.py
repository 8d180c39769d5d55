"""A video file, as a recording."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from k2dnmf_ros.camera.picture import check_size
from k2dnmf_ros.errors import FrameError, RecordingError
from k2dnmf_ros.recordings.recording import Frame, Recording, clock_text
from k2dnmf_ros.recordings.timeline import step_notes
from k2dnmf_ros.recordings.video.decoder import SETTLING, Decoder, skimmed
from k2dnmf_ros.recordings.video.demuxer import ASSUMED_RATE, Demuxer

_SHORTEST_HOLE = 0.4
_HOLE_PERIODS = 5


class VideoFile(Recording):
    """Frames have the container's own times, counted from the first."""

    def __init__(self, path: Path) -> None:
        self._demuxer = Demuxer(path)
        super().__init__(path, self._demuxer.period)
        codec = self._demuxer.stream.codec_context
        try:
            check_size(codec.width or 1, codec.height or 1)
        except FrameError as error:
            self.close()
            raise RecordingError(f"{path}: {error}") from error

    def close(self) -> None:
        """Close the file."""
        self._demuxer.close()

    @cached_property
    def duration(self) -> float:
        """Seconds. A file with no index is read through for this, though not decoded."""
        demuxer = Demuxer(self.path)  # Of its own, so that a pass under way is not disturbed.
        try:
            last = max((packet.time for packet in demuxer.packets(math.inf)), default=0.0)
        finally:
            demuxer.close()
        return max(last + self.period, demuxer.promised)

    @property
    def frame_count(self) -> int:
        """An estimate."""
        return round(self.duration / self.period)

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        """Yield the frames from `start`, decoding from the keyframe before it."""
        demuxer = self._demuxer
        is_reordered = demuxer.timed_by_arrival and demuxer.stream.codec_context.has_b_frames
        packets = demuxer.packets(start - SETTLING * self.period * is_reordered)
        decoder = Decoder(demuxer.stream.codec_context, timed_by_arrival=demuxer.timed_by_arrival)
        holes, last, step = [], math.inf, self.period
        for frame in decoder.frames(packets):
            if frame.time - last > max(_SHORTEST_HOLE, _HOLE_PERIODS * max(step, self.period)):
                holes.append((frame.time - last, last))
            last, step = frame.time, frame.time - last
            if frame.time >= start or start <= 0:
                yield frame
        if start <= 0:
            self.losses = decoder.losses() + self._losses(holes, decoder.count, last)

    def skim(self, start: float, end: float) -> list[tuple[int, int]]:
        """Take the times from the packets."""
        return skimmed(self._demuxer.packets(start), start, end)

    def _losses(self, holes: list[tuple[float, float]], count: int, last: float) -> list[str]:
        demuxer, losses = self._demuxer, []
        if holes:
            length, time = max(holes)
            more = f", the longest of {len(holes)} gaps" if len(holes) > 1 else ""
            losses.append(f"there is no frame for {length:.1f} s at {clock_text(time)}{more}")
        if max(last, demuxer.sound_reached) < demuxer.promised - max(1, 2 * self.period):
            promised = demuxer.stream.frames or round(demuxer.promised / self.period)
            losses.append(
                f"the file is cut off at {clock_text(last)}: "
                f"only {count} of {promised} frames could be read"
            )
        elif demuxer.is_damaged:
            losses.append("part of the file is damaged")
        if demuxer.is_rate_assumed:
            losses.append(
                f"the stream states no frame rate, so {ASSUMED_RATE} fps was assumed "
                "(give it one with: ffmpeg -r RATE -i FILE -c copy run.mp4)"
            )
        return losses + step_notes(sorted(demuxer.steps.items()))
