"""A trained model: the public way to score an image."""

import os
from dataclasses import dataclass
from pathlib import Path

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.blankness import blankness
from k2dnmf_ros.camera.picture import Size, check_image
from k2dnmf_ros.errors import SettingError
from k2dnmf_ros.model.contents import Contents
from k2dnmf_ros.model.file import read_model, write_model
from k2dnmf_ros.model.prediction import Detection, Prediction, View


@dataclass(frozen=True, eq=False, repr=False)
class Model(Contents):
    """Scores frames. It holds no state between them, so threads may share one."""

    identity: str = ""
    """The start of the SHA-256 of the file that it was loaded from."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """Read a model file, or raise ModelError."""
        contents, identity = read_model(Path(os.path.expanduser(path)))
        return cls(**vars(contents), identity=identity)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. If this fails, an earlier file at `path` is untouched."""
        write_model(Path(os.path.expanduser(path)), self)

    def detect(self, image: Array) -> tuple[Detection, ...]:
        """Look for each of `targets` in a BGR (height x width x 3) or grey uint8 image."""
        return self._predict_image(image).detections

    def matching_degree(self, image: Array, target: str = "") -> float:
        """Score an image from 0 to 1, for the named target or else for the one that scores best."""
        return self._detect_one(image, target).matching_degree

    def position(self, image: Array, target: str = "") -> tuple[float, float] | None:
        """Return where that target most likely is, as fractions of the image from its top left.

        None for a blank image, and from a model that was trained without background.
        """
        return self._detect_one(image, target).position

    def index_of(self, target: str) -> int:
        """Find a target by name, in any letter case, or raise SettingError."""
        for index, name in enumerate(self.targets):
            if name.casefold() == target.strip().casefold():
                return index
        known = ", ".join(map(repr, self.targets))
        raise SettingError(f"the model has no target {target!r}: it knows {known}")

    def predict(self, frame: Array, picture_size: Size) -> Prediction:
        """Score a frame that was fitted to the framing from a picture of this size."""
        if blank := blankness(frame):
            return Prediction(tuple(Detection(name, 0.0) for name in self.targets), blank)
        framing, classifier = self.extractor.framing, self.classifier
        frame = framing.recolour(frame)
        view = View(self.extractor.transform(frame), framing, picture_size)
        degrees = classifier.degrees(classifier.scores(view.features.map[None]))[0].tolist()
        each_target = zip(self.targets, degrees, self.locators, strict=True)
        detections = tuple(Detection(*each, view) for each in each_target)
        return Prediction(detections, "", self.scene_tests, (frame, view.features.map))

    def __repr__(self) -> str:
        samples = sum(s.target_samples + s.background_samples for s in self.provenance.sources)
        lines = [f"Model {self.identity or '(not saved)'}, from {samples} samples. Held out:"]
        for name, held_out in zip(self.targets, self.provenance.held_out, strict=True):
            rates = {
                "hit rate": held_out.hit_rate,
                "false-alarm rate": held_out.false_alarm_rate,
                "centre in the box": held_out.boxes.centre_in_box if held_out.boxes else None,
            }
            known = (f"{what} {rate:.1%}" for what, rate in rates.items() if rate is not None)
            lines.append(f"  {name}: {', '.join(known)}")
        return "\n".join(lines)

    def _detect_one(self, image: Array, target: str) -> Detection:
        prediction = self._predict_image(image)
        return prediction.detections[self.index_of(target)] if target else prediction.best

    def _predict_image(self, image: Array) -> Prediction:
        pixels = check_image(image)
        return self.predict(self.extractor.framing.fit(pixels), (pixels.shape[1], len(pixels)))
