"""Every user setting, declared once. The command line and the ROS parameters follow from here."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from k2dnmf_ros.errors import SettingError

Crop = tuple[float, float, float, float]
WHOLE_FRAME: Crop = (0.0, 0.0, 1.0, 1.0)
_NARROWEST_CROP = 0.05
_DISTINCTIVE_LENGTH = 9

_S = TypeVar("_S", bound="Settings")


@dataclass(frozen=True)
class Spec:
    """One setting. Its type is that of its default."""

    default: Any
    description: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    def check(self, name: str, value: Any) -> Any:
        """Return the value in the setting's own type, or refuse it by name."""
        kind = type(self.default)
        if self.default == WHOLE_FRAME:
            return check_crop(value)
        if kind is tuple:
            names = value if isinstance(value, list | tuple) else [value]
            if all(isinstance(each, str) for each in names):
                return tuple(filter(None, names))
            wanted = "a list of paths, in quotes if they look like numbers"
        elif self.limits:
            low, high = self.limits
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            if is_number and low <= value <= high and kind(value) == value:
                return kind(value)
            wanted = f"a {'whole ' if kind is int else ''}number from {low:.10g} to {high:.10g}"
        elif self.choices and str(value).strip().lower() in self.choices:
            return value.strip().lower()
        elif not self.choices and isinstance(value, kind):
            return value
        else:
            wanted = " or ".join(self.choices) or (
                "true or false" if kind is bool else "quoted text"
            )
        raise SettingError(f"{name} must be {wanted}, not {value!r:.80}")


def check_crop(value: Any) -> Crop:
    """Return left, top, right and bottom as fractions of the frame."""
    try:
        left, top, right, bottom = (float(edge) for edge in value)
        if all(a >= 0 and a + _NARROWEST_CROP <= b <= 1 for a, b in ((left, right), (top, bottom))):
            return left, top, right, bottom
    except (TypeError, ValueError):
        pass
    raise SettingError(
        "crop must be left, top, right and bottom as fractions from 0 to 1, "
        f"at least {_NARROWEST_CROP} apart, not {value!r:.80}"
    )


def _setting(default: Any, description: str, *limits: float, choices: tuple[str, ...] = ()) -> Any:
    spec = Spec(default, description, (limits[0], limits[1]) if limits else None, choices)
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class Settings:
    """A group of settings that cannot be built with a bad value."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            object.__setattr__(self, name, spec.check(name, getattr(self, name)))

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        """Describe each setting, by name."""
        return {each.name: each.metadata["spec"] for each in fields(cls)}

    def changed(self: _S, values: Mapping[str, Any]) -> _S:
        """Take the values that belong here. A near miss of one of our names is a typing error."""
        specs = self.specs()
        # A file may be shared with other nodes, whose `mode` is no misspelling of `model`.
        # Nor is their `frame_timeout_ms`, or any other name that has one of ours in it.
        distinctive = [name for name in specs if len(name) >= _DISTINCTIVE_LENGTH]
        for name in (name for name in values if not any(ours in str(name) for ours in specs)):
            if close := difflib.get_close_matches(str(name).lower(), distinctive, 1, cutoff=0.85):
                raise SettingError(f"there is no setting {name!r}: did you mean {close[0]}?")
        return replace(self, **{name: values[name] for name in specs if name in values})

    @classmethod
    def ignored(cls, names: Iterable[str]) -> str:
        """Return a warning of the names that are no setting, or "" if there are none."""
        specs, found = cls.specs(), []
        for name in sorted(set(names) - specs.keys()):
            close = difflib.get_close_matches(name.lower(), specs, 1, cutoff=0.75)
            found.append(f"{name} (did you mean {close[0]}?)" if close else name)
        return f"Ignoring unknown parameters: {', '.join(found)}" if found else ""


def _rate() -> Any:
    return _setting(4.0, "Samples per second", 0.1, 60)


@dataclass(frozen=True)
class DetectorSettings(Settings):
    """The detector node's parameters."""

    model: str = _setting("", "Path of the model file")
    target: str = _setting("", "Name of the target to follow; empty for whichever scores highest")
    rate: float = _rate()
    control_limit: float = _setting(0.8, "Target if the matching degree is at least this", 0.001, 1)
    confirm_frames: int = _setting(2, "Samples in a row that raise the flag", 1, 1000)
    release_frames: int = _setting(2, "Samples in a row that drop the flag", 1, 1000)
    frame_timeout: float = _setting(
        1.0, "Steady-clock seconds without a usable frame before the detector is blind", 0.1, 600
    )
    freeze_timeout: float = _setting(
        2.25, "Seconds of an unchanging picture before the detector is blind; 0 for never", 0, 600
    )
    reliability: str = _setting(
        "auto",
        "Reliability of the image subscription; auto follows the publisher",
        choices=("auto", "reliable", "best_effort"),
    )
    enabled: bool = _setting(True, "False drops the flag and the image subscription")

    def __post_init__(self) -> None:
        # ROS types a name such as 1 as a number.
        given: object = self.target
        if type(given) in (int, float):
            object.__setattr__(self, "target", str(given))
        super().__post_init__()

    @classmethod
    def at_start(cls, values: Mapping[str, Any]) -> "DetectorSettings":
        """Take what the parameter files give. There, a list under `target` is the trainer's."""
        is_trainers = isinstance(values.get("target"), list | tuple)
        return cls().changed({**values, "target": ""} if is_trainers else values)


@dataclass(frozen=True)
class TrainingSettings(Settings):
    """How a model is trained."""

    preset: str = _setting(
        "default", "The tile method, or the paper's as published", choices=("default", "paper")
    )
    target_only: bool = _setting(False, "Judge by likeness to the target frames alone (weaker)")
    force: bool = _setting(False, "Keep a model even if its classes do not separate")
    crop: Crop = _setting(
        WHOLE_FRAME, "The part of the frame to use: left, top, right, bottom, as fractions"
    )
    false_alarm_rate: float = _setting(
        0.0,
        "Move the threshold so that at most this share of held-out background samples is "
        "flagged; 0 keeps the standard threshold",
        0,
        0.5,
    )
    rate: float = _rate()
    seed: int = _setting(0, "Seed of every random choice", 0, 2**31 - 1)
    landmarks: int = _setting(0, "Landmark columns, L; 0 for the preset's own", 0, 2048)
    column_rank: int = _setting(0, "Size of the column basis, p; 0 for the preset's own", 0, 512)
    row_rank: int = _setting(0, "Size of the row basis, q; 0 for the preset's own", 0, 320)
    iterations: int = _setting(0, "Steps of the update rule; 0 for the preset's own", 0, 5000)


@dataclass(frozen=True)
class TrainerInputs(Settings):
    """What the trainer node reads and writes."""

    target: tuple[str, ...] = _setting(
        (), "Recordings that show a target throughout; gate=RECORDING names it"
    )
    background: tuple[str, ...] = _setting((), "Recordings that show no target")
    labels: str = _setting(
        "", "CSV file with the columns recording,start,end,label, or a YOLO data.yaml"
    )
    topic: str = _setting("", "Image topic; needed only if a bag has several cameras")
    output: str = _setting("", "Model file to write")
