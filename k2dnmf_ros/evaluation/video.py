"""The footage as one MP4 that a browser plays, with the results drawn on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.detector import Sample
from k2dnmf_ros.errors import FrameError, OutputError, one_line
from k2dnmf_ros.evaluation.drawing import VideoLayout, fitted
from k2dnmf_ros.outputs import Kind
from k2dnmf_ros.recordings.recording import clock_text

_TICKS = 90_000
_COMMENT = "Drawn by k2dnmf evaluate"


def _is_ours(file: Path) -> bool:
    with av.open(str(file), format="mp4") as container:
        return container.metadata.get("comment") == _COMMENT


VIDEO = Kind("a video", _is_ours)


class VideoWriter:
    """Takes recordings one after another. Every frame keeps its own time, so pauses do too."""

    def __init__(self, container: OutputContainer, target_count: int, limit: float) -> None:
        self._container, self._target_count, self._limit = container, target_count, limit
        self._layout: VideoLayout | None = None
        self._stream: av.VideoStream | None = None
        self._picture: Array | None = None
        self._name, self._period = "", 1.0
        self._offset: int | None = None
        """From the recording's time to the video's, in ticks."""
        self._latest, self._end = -1, 0

    def begin(self, name: str, period: float) -> None:
        """Start on a recording, whose frames are usually `period` seconds apart."""
        self._name, self._period, self._offset = name, period, None

    def add(self, time: float, decode: Callable[[], Array], sample: Sample | None) -> None:
        """Draw the latest sample, or None while blind, on a frame. A damaged one is left out."""
        with suppress(FrameError):
            pixels = decode()
            self._layout = self._layout or VideoLayout(pixels, self._target_count, self._limit)
            self._picture = fitted(pixels, self._layout.picture_size)
            self._write(time, self._layout.draw(self._picture, sample, self._caption(time)))

    def go_blind(self, time: float) -> None:
        """Take the results off the last picture, which a player holds through a dropout."""
        if self._layout and self._picture is not None and self._offset is not None:
            self._write(time, self._layout.draw(self._picture // 3, None, self._caption(time)))

    def finish(self) -> None:
        """Write the frames that the encoder still holds."""
        if self._stream:
            self._container.mux(self._stream.encode(None))

    def _caption(self, time: float) -> str:
        return f"{clock_text(time)}  {self._name}"

    def _write(self, time: float, image: Array) -> None:
        self._stream = self._stream or self._new_stream(image)
        ticks = round(time * _TICKS)
        if self._offset is None:
            self._offset = self._end - ticks
        frame = av.VideoFrame.from_ndarray(image, format="bgr24")
        frame.time_base = Fraction(1, _TICKS)
        frame.pts = self._latest = max(ticks + self._offset, self._latest + 1)
        self._end = self._latest + max(round(self._period * _TICKS), 1)
        self._container.mux(self._stream.encode(frame))

    def _new_stream(self, image: Array) -> av.VideoStream:
        rate = Fraction(1 / self._period).limit_denominator(1001)
        # Without B-frames, the file's length is right however uneven the frames' times are.
        options = {"preset": "veryfast", "crf": "23", "bf": "0"}
        stream = self._container.add_stream("h264", rate, options)
        stream.height, stream.width = image.shape[:2]
        stream.pix_fmt = "yuv420p"
        stream.time_base = stream.codec_context.time_base = Fraction(1, _TICKS)
        stream.codec_context.gop_size = max(round(2 * rate), 1)
        return stream


@contextmanager
def open_video(path: Path, target_count: int, limit: float) -> Iterator[VideoWriter]:
    """Stream into a file, which is whole when the block ends."""
    try:
        with av.open(str(path), "w", "mp4", container_options={"movflags": "+faststart"}) as file:
            file.metadata["comment"] = _COMMENT
            writer = VideoWriter(file, target_count, limit)
            yield writer
            writer.finish()
    except av.FFmpegError as error:
        raise OutputError(f"cannot write the video: {error.strerror or one_line(error)}") from error
