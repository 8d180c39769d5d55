"""The model file: its version, its limits, and the checks that a loaded model can run.

The format follows the fields of the dataclasses in `_Contents`. Changing one changes the
format: raise FORMAT_VERSION and migrate the older files here.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.archive import Archive, pack
from k2dnmf_ros.detection.extractor import Extractor
from k2dnmf_ros.detection.provenance import Provenance
from k2dnmf_ros.detection.rule import Rule
from k2dnmf_ros.errors import ModelError, one_line
from k2dnmf_ros.files import write_atomically
from k2dnmf_ros.settings import check_crop

FORMAT_VERSION = 1
LARGEST_FILE = 32_000_000
_LARGEST_SIDE = 1024
_LARGEST_MATRIX = 4_000_000
"""Entries in any matrix that scoring a frame builds."""


@dataclass(frozen=True)
class _Contents:
    extractor: Extractor
    rule: Rule
    provenance: Provenance


def write_model(path: Path, extractor: Extractor, rule: Rule, provenance: Provenance) -> None:
    """Write a model's parts, unless they could not be loaded again."""
    content = pack(_Contents(extractor, rule, provenance), FORMAT_VERSION)
    _parse(path, content)
    write_atomically(path, content)


def read_model(path: Path) -> tuple[Extractor, Rule, Provenance, str]:
    """Return a model's parts and its identity, or raise ModelError."""
    try:
        if not path.is_file():
            raise ModelError(f"there is no model file {path}: make one with `k2dnmf train`")
        with path.open("rb") as file:
            content = file.read(min(path.stat().st_size, LARGEST_FILE) + 1)
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from error
    contents = _parse(path, content)
    identity = hashlib.sha256(content).hexdigest()[:12]
    return contents.extractor, contents.rule, contents.provenance, identity


def _parse(path: Path, content: bytes) -> _Contents:
    try:
        _require(len(content) <= LARGEST_FILE, f"it is over {LARGEST_FILE // 10**6} MB")
        archive = Archive(content, LARGEST_FILE)
        if archive.version > FORMAT_VERSION:
            raise ModelError(
                f"the model {path} has format version {archive.version}, newer than this "
                f"release's {FORMAT_VERSION}: upgrade k2dnmf_ros, or train with this release"
            )
        _require(archive.version == FORMAT_VERSION, f"no release has format {archive.version}")
        contents: _Contents = archive.unpack(_Contents)
        _check_extractor(contents.extractor)
        _check_rule(contents.rule, contents.extractor)
        _require(contents.provenance.fingerprints.ndim == 1, "the fingerprints are not a list")
        _require(all(min(s.size) > 0 for s in contents.provenance.sources), "a camera has no size")
    except ModelError:
        raise
    except Exception as error:  # The zip, npy and JSON parsers raise many unrelated types.
        raise ModelError(
            f"the model {path} is cut short, damaged or not a model ({one_line(error)}): "
            "copy or train it again"
        ) from error
    return contents


def _check_extractor(extractor: Extractor) -> None:
    framing, tiling, bases = extractor.framing, extractor.tiling, extractor.bases
    check_crop(framing.crop)
    _require(
        all(0 < a <= b <= _LARGEST_SIDE for a, b in zip(tiling.tile, framing.size, strict=True))
        and 0 < tiling.stride <= _LARGEST_SIDE,
        f"it claims frames of {framing.size} in tiles of {tiling.tile}",
    )
    across, down = tiling.grid(framing.size)
    n, values = across * down, tiling.tile[0] * tiling.tile[1] * (1 if framing.grey else 3)
    (L, m), kernel = bases.landmarks.Z.shape, bases.landmarks.kernel
    largest = max(n * values, n * m, n * L, bases.R.shape[1] * max(bases.E.shape))
    _require(largest <= _LARGEST_MATRIX, "it claims an absurd amount of work for each frame")
    _require(kernel.degree in (1, 2, 4, 8, 16, 32, 64), f"a kernel of degree {kernel.degree}")
    _shaped(bases.landmarks.Z, L, m if extractor.whitening else values)
    _shaped(bases.E, L, bases.E.shape[1])
    _shaped(bases.R, n, bases.R.shape[1])
    _require(bases.E.min() >= 0 and bases.R.min() >= 0, "a basis is negative")
    if extractor.whitening:
        _shaped(extractor.whitening.matrix, values, m)
        _require(extractor.whitening.softness > 0, "the whitening has no softness")
    if bases.landmarks.centring:
        _shaped(bases.landmarks.centring.shift, L)


def _check_rule(rule: Rule, extractor: Extractor) -> None:
    probe = np.resize(np.arange(251, dtype=np.uint8), extractor.framing.size[::-1])
    with np.errstate(over="raise", divide="raise", invalid="raise"):
        descriptor = extractor.describe(extractor.columns(probe))
        _shaped(rule.mean, len(descriptor))
        _shaped(rule.spread, len(descriptor))
        _shaped(rule.prototypes, len(rule.prototypes), len(descriptor))
        _require(0 < rule.targets <= rule.real <= len(rule.prototypes), "miscounted prototypes")
        if rule.contrast:
            _shaped(rule.contrast.weights, len(rule.prototypes))
            _shaped(rule.contrast.evidence, extractor.bases.E.shape[1])
            _require(extractor.whitening is not None, "a contrast rule needs tiles")
            _require(min(rule.contrast.bandwidth, rule.contrast.usual_distance) > 0, "a bad scale")
        else:
            _require(rule.threshold < 0, "a bad threshold")
        _require(0 <= rule.degree(float(rule.judge(descriptor[None])[0][0])) <= 1, "no degree")


def _shaped(array: Array, *shape: int) -> None:
    _require(
        array.shape == shape and array.size > 0 and array.dtype == np.float32,
        f"an array is {array.dtype} {array.shape} where float32 {shape} belongs",
    )


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
