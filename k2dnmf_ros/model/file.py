"""The model file: its versions, its limits, and the check that a loaded model can run."""

import hashlib
from pathlib import Path

import numpy as np

from k2dnmf_ros.errors import ModelError, one_line
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.model.archive import Archive, pack, require
from k2dnmf_ros.model.contents import Contents
from k2dnmf_ros.model.read_format1 import read_format1
from k2dnmf_ros.model.read_format2 import read_format2
from k2dnmf_ros.model.write_format2 import to_tree

FORMAT_VERSION = 2
LARGEST_FILE = 64_000_000
_READERS = {1: read_format1, 2: read_format2}


def write_model(path: Path, contents: Contents) -> None:
    """Write a model in the newest format, unless it could not be loaded again."""
    content = pack(to_tree(contents), FORMAT_VERSION)
    _parse(path, content)
    write_atomically(path, content)


def read_model(path: Path) -> tuple[Contents, str]:
    """Return a model's contents and its identity, or raise ModelError."""
    try:
        if not path.is_file():
            raise ModelError(f"there is no model file {path}: make one with `k2dnmf train`")
        with path.open("rb") as file:
            content = file.read(min(path.stat().st_size, LARGEST_FILE) + 1)
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from error
    return _parse(path, content), hashlib.sha256(content).hexdigest()[:12]


def _parse(path: Path, content: bytes) -> Contents:
    try:
        require(len(content) <= LARGEST_FILE, f"it is over {LARGEST_FILE // 10**6} MB")
        archive = Archive(content, LARGEST_FILE)
        if archive.version > FORMAT_VERSION:
            raise ModelError(
                f"the model {path} has format version {archive.version}, newer than this "
                f"release's {FORMAT_VERSION}: upgrade k2dnmf_ros, or train with this release"
            )
        require(archive.version in _READERS, f"no release has format {archive.version}")
        contents = _READERS[archive.version](archive.root())
        _try_out(contents)
    except ModelError:
        raise
    except Exception as error:  # The zip, npy and JSON parsers raise many unrelated types.
        raise ModelError(
            f"the model {path} is cut short, damaged or not a model ({one_line(error)}): "
            "copy or train it again"
        ) from error
    return contents


def _try_out(contents: Contents) -> None:
    """Run every part once, so that a model which cannot work fails here and not under water."""
    framing, classifier = contents.extractor.framing, contents.classifier
    frame = framing.recolour(np.resize(np.arange(251, dtype=np.uint8), framing.size[::-1]))
    with np.errstate(over="raise", divide="raise", invalid="raise"):
        features = contents.extractor.transform(frame)
        degrees = classifier.degrees(classifier.scores(features.map[None]))
        require(degrees.shape == (1, len(contents.targets)), "the targets are miscounted")
        require(((degrees >= 0) & (degrees <= 1)).all(), "it gives no degree")
        for locator in filter(None, contents.locators):
            require(np.isfinite(locator.locate(features, None).centre).all(), "no location")
        for test in contents.scene_tests:
            test.is_novel(frame, features.map)
