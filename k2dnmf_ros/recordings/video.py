"""A video file, read with OpenCV's FFmpeg."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2

from k2dnmf_ros.camera.picture import Picture, Size, check_size
from k2dnmf_ros.errors import FrameError, RecordingError
from k2dnmf_ros.recordings.recording import Frame, Recording

_TEXT_AS_VIDEO = int.from_bytes(b"ansi", "little")
"""FFmpeg will play a text file as a terminal animation."""


class Video(Recording):
    """Frames are timed by the container, or by the frame rate where it has no times."""

    def __init__(self, path: Path) -> None:
        capture = _open(path)
        try:
            self._period = 1 / (capture.get(cv2.CAP_PROP_FPS) or 25)
            count = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
            if count <= 0:  # A bare stream, or one whose recorder never finished the header.
                count = sum(1 for _ in iter(capture.grab, False))
        finally:
            capture.release()
        super().__init__(path, count * self._period, count)

    def frames(self) -> Iterator[Frame]:
        """Yield every frame; only those that are asked for are converted to BGR."""
        capture = _open(self.path)
        time, count = -self._period, 0
        try:
            while capture.grab():
                position = capture.get(cv2.CAP_PROP_POS_MSEC) / 1e3
                time = position if position > time else time + self._period
                count += 1
                stamp = round(time * 1e9)
                yield Frame(time, stamp, stamp, partial(_retrieve, capture))
        finally:
            capture.release()
        # Some containers only estimate their frame count, so time is the better witness.
        if count < self.frame_count and time < self.duration - max(1, 2 * self._period):
            self.losses.append(f"only {count} of {self.frame_count} frames could be read")


def _open(path: Path) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    if not capture.isOpened() or int(capture.get(cv2.CAP_PROP_FOURCC)) == _TEXT_AS_VIDEO:
        raise RecordingError(f"{path} is not a bag, a playable video or a folder of images")
    return capture


def _retrieve(capture: cv2.VideoCapture, _: Size) -> Picture:
    size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    check_size(*size)
    decoded, pixels = capture.retrieve()
    if not decoded:
        raise FrameError("a damaged video frame")
    return Picture(pixels, size, "video")
