"""A YOLO dataset's `data.yaml`: its classes, and where the images of each split are."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from k2dnmf_ros.errors import LabelError, one_line
from k2dnmf_ros.recordings.folder import IMAGE_SUFFIXES
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.names import clean_name
from k2dnmf_ros.recordings.labels.rows import Origin
from k2dnmf_ros.recordings.labels.text import read_text, typed_path

TRAINING_SPLIT = "train"
HELD_OUT_SPLITS = ("val", "valid", "validation", "test")
_NOTHING = ("", "~", "null", "Null", "NULL", "None")


@dataclass(frozen=True)
class DataYaml:
    """The file's content, checked."""

    path: Path
    names: dict[int, str]
    splits: dict[str, list[str]]
    """Each split's folders and lists of images, as they were written."""
    root: str
    has_keypoints: bool

    def locate(self, entry: str, beside: Path | None = None) -> Path | None:
        """Find a folder, list or image, though the dataset was moved after its paths were written.

        Roboflow writes `../train/images` for a folder beside the file. Ultralytics counts `path`
        from a `datasets` folder or from the working one. Notebooks write absolute paths.
        """
        here, root, path = self.path.parent, typed_path(self.root), typed_path(entry)
        roots = [here / root, here / "datasets" / root, here.absolute().parent / root, root]
        roots = [*([beside] if beside else []), *(roots if self.root else []), here]
        inner = Path(*(part for part in path.parts if part != ".."))
        # The last part alone says too little, unless it names the split.
        tails = [Path(*inner.parts[first:]) for first in range(1, len(inner.parts))]
        tails = [tail for tail in tails if len(tail.parts) > 1 or tail.stem in self.splits]
        candidates = _joined(roots, [path] if self.root else [inner, path], [inner, *tails])
        return next((Path(os.path.normpath(c)) for c in candidates if os.path.exists(c)), None)

    def images(self, place: Path, faults: Faults) -> list[Path]:
        """List the images in a folder and below it, or those that a text file names."""
        if place.is_dir():
            return list(_images_under(place))
        if place.suffix.lower() in IMAGE_SUFFIXES:
            return [place]
        images = []
        for line, entry in enumerate(map(str.strip, read_text(place).splitlines()), 1):
            if image := entry and self.locate(entry, place.parent):
                images.append(image)
            elif entry:
                faults.add(Origin(str(place), line), "there is no such image")
        return images


def read_data_yaml(path: Path) -> DataYaml:
    """Read the file. Keys that detection does not need are passed over; `download` is never run."""
    try:
        content = yaml.load(read_text(path), _TextLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise LabelError(f"{path} is not valid YAML: {one_line(error)}") from error
    if not isinstance(content, dict) or not {"names", "nc"} & set(content):
        raise LabelError(f"{path} is not a YOLO dataset's data.yaml: it has no class names")
    try:
        splits = {key: _paths(content, key) for key in (TRAINING_SPLIT, *HELD_OUT_SPLITS)}
        roots = _paths(content, "path") or [""]
        return DataYaml(path, _names(content), splits, roots[0], "kpt_shape" in content)
    except LabelError as error:
        raise LabelError(f"{path}: {error}") from error


class _TextLoader(yaml.BaseLoader):
    """Keeps classes such as `no` and `007` as text, and refuses a key that would hide another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        for key, value in node.value:
            if self.construct_object(value, deep) != mapping[key.value]:
                raise yaml.YAMLError(
                    f"the key {key.value} on line {key.start_mark.line + 1} comes again"
                )
        return mapping


def _paths(content: dict[str, Any], key: str) -> list[str]:
    value = content.get(key, "")
    entries = value if isinstance(value, list) else [value]
    if not all(isinstance(entry, str) and "\0" not in entry for entry in entries):
        raise LabelError(f"{key} must be a path, or a list of paths")
    return [entry.strip() for entry in entries if entry not in _NOTHING]


def _names(content: dict[str, Any]) -> dict[int, str]:
    count = _whole_number(content["nc"], "nc") if content.get("nc") else None
    names = content.get("names") or [f"class_{index}" for index in range(count or 0)]
    if isinstance(names, list):
        names = {str(index): name for index, name in enumerate(names)}
    if not (isinstance(names, dict) and names and all(isinstance(n, str) for n in names.values())):
        raise LabelError("names must be a list, as in [gate, buoy], or a map, as in {0: gate}")
    if not all(name.strip() for name in names.values()):
        raise LabelError("one of the names is empty")
    if count not in (None, len(names)):
        raise LabelError(f"nc is {count}, but there are {len(names)} names")
    return {_whole_number(key, "a key of names"): clean_name(name) for key, name in names.items()}


def _whole_number(value: object, what: str) -> int:
    if not (isinstance(value, str) and value.isdecimal() and len(value) <= 5):
        raise LabelError(f"{what} must be a whole number, below 100000")
    return int(value)


def _joined(roots: Sequence[Path], *tiers: Sequence[Path]) -> Iterator[Path]:
    return (root / path for paths in tiers for path in paths for root in roots)


def _images_under(top: Path) -> Iterator[Path]:
    seen = set()
    for folder, folders, files in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        named = (Path(folder, name) for name in files if not name.startswith("."))
        yield from (path for path in named if path.suffix.lower() in IMAGE_SUFFIXES)
