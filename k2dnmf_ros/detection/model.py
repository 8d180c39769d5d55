"""A trained model: everything that decides a score, and where it came from."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.blankness import blankness
from k2dnmf_ros.camera.picture import check_size
from k2dnmf_ros.detection.extractor import Extractor
from k2dnmf_ros.detection.model_file import read_model, write_model
from k2dnmf_ros.detection.provenance import Provenance
from k2dnmf_ros.detection.rule import Rule
from k2dnmf_ros.errors import FrameError


@dataclass(frozen=True)
class Verdict:
    """What a model makes of one frame."""

    degree: float
    blank: str = ""
    """"black", "white" or "flat" if the frame shows nothing. Its degree is then zero."""
    is_strange: bool = False
    """Whether the frame is unlike all the training footage, target and background alike."""
    columns: Array | None = None
    descriptor: Array | None = None


@dataclass(frozen=True, eq=False)
class Model:
    """Scores frames. It holds no state between them, so threads may share one."""

    extractor: Extractor
    rule: Rule
    provenance: Provenance
    identity: str = ""
    """The start of the SHA-256 of the file that it was loaded from."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """Read a model file, or raise ModelError."""
        return cls(*read_model(Path(path).expanduser()))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. If this fails, an earlier file at `path` is untouched."""
        write_model(Path(path).expanduser(), self.extractor, self.rule, self.provenance)

    def matching_degree(self, image: Array) -> float:
        """Score a BGR (height x width x 3) or grey uint8 image of any size, from 0 to 1."""
        return self.judge(self._fit(image)).degree

    def position(self, image: Array) -> tuple[float, float] | None:
        """Return where the target most likely is, as fractions of the image from its top left.

        None for a blank image, and from a model that was trained without background.
        """
        return self.locate(self.judge(self._fit(image)))

    def judge(self, frame: Array) -> Verdict:
        """Score a frame that has been fitted to the model's framing."""
        if blank := blankness(frame):
            return Verdict(0.0, blank)
        columns = self.extractor.columns(frame)
        descriptor = self.extractor.describe(columns)
        scores, distances = self.rule.judge(descriptor[None])
        is_strange = bool(distances[0] > self.rule.strange_distance)
        return Verdict(self.rule.degree(float(scores[0])), "", is_strange, columns, descriptor)

    def locate(self, verdict: Verdict) -> tuple[float, float] | None:
        """Find the target in a frame that has been judged."""
        if self.rule.contrast is None or verdict.columns is None or verdict.descriptor is None:
            return None
        evidence = self.rule.contrast.evidence
        return self.extractor.locate(verdict.columns, verdict.descriptor, evidence)

    def _fit(self, image: Array) -> Array:
        if not isinstance(image, np.ndarray):
            raise FrameError(f"the image must be a numpy array, not {type(image).__name__}")
        if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,)):
            raise FrameError(
                "the image must be uint8, height x width x 3 (BGR) or height x width, "
                f"not {image.dtype} of shape {image.shape}"
            )
        check_size(image.shape[1], image.shape[0])
        return self.extractor.framing.fit(image[..., 0] if image.shape[2:] == (1,) else image)
