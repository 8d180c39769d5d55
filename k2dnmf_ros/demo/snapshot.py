"""The frame of a run that shows the most targets, as the detector saw it."""

from pathlib import Path

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import FULL_SIZE
from k2dnmf_ros.demo.pool import SCENE_SECONDS, Pool
from k2dnmf_ros.detection.detector import Detector
from k2dnmf_ros.detection.sample import Sample
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.settings import DetectorSettings


def snapshot(path: Path, seconds: float, model: Model) -> tuple[Array, Sample]:
    """Return the pixels and the sample from the middle of the first of the fullest scenes.

    The node's own boxes cannot be heard without vision_msgs, so this runs its detector again.
    """
    middles = ((scene + 0.5) * SCENE_SECONDS for scene in range(round(seconds / SCENE_SECONDS)))
    moment = max((m for m in middles if m < seconds - 0.5), key=lambda m: len(Pool.targets(m)))
    detector = Detector(model, DetectorSettings())
    with open_recording(path) as recording:
        return next(
            (frame.decode(FULL_SIZE).pixels.copy(), sample)
            for frame in recording.frames()
            if (sample := detector.offer(frame.decode, frame.stamp, frame.received, frame.time))
            and frame.time >= moment
        )
