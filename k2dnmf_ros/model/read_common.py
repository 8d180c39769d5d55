"""The entries that every format so far lays out alike."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import MAX_SIDE, Size
from k2dnmf_ros.factorisation.bases import Bases, Landmarks
from k2dnmf_ros.factorisation.kernel import Centring, Kernel
from k2dnmf_ros.features.columns import ColumnExtractor
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.features.normalisation import Normalisation
from k2dnmf_ros.features.tiles import Scale
from k2dnmf_ros.features.tiling import Tiling
from k2dnmf_ros.features.whitening import Whitening
from k2dnmf_ros.model.archive import Entry, require
from k2dnmf_ros.model.provenance import BoxMetrics, HeldOut, Provenance, Source
from k2dnmf_ros.settings import check_crop

LARGEST_SIDE = 1024
_LARGEST_MATRIX = 4_000_000
"""Entries in any matrix that scoring a frame builds."""
RowBasis = tuple[Array, Array]
"""The factors down and across."""


def read_framing(entry: Entry, bar_level: int) -> Framing:
    """Read the size, crop and colour."""
    crop = check_crop([edge.number() for edge in entry["crop"]])
    return Framing(entry["size"].size(LARGEST_SIDE), crop, entry["grey"].of(bool), bar_level)


def read_scale(
    entry: Entry,
    framing: Framing,
    halvings: int,
    normalisation: Normalisation,
    diagonal: int,
    row_basis: RowBasis,
) -> Scale:
    """Read the tiling, the whitening and the bases of one scale."""
    size: Size = framing.size[0] >> halvings, framing.size[1] >> halvings
    tile, stride = entry["tiling"]["tile"].size(min(size)), entry["tiling"]["stride"]
    tiling = Tiling(tile, stride.whole(1, LARGEST_SIDE), diagonal)
    across, down = tiling.grid(size)
    values = tile[0] * tile[1] * len(normalisation.mixing)
    _require_bounded(across * down * diagonal * values)
    matrix = entry["whitening"]["matrix"].array(values, None)
    whitening = Whitening(matrix, entry["whitening"]["softness"].positive())
    bases = _read_bases(entry["bases"], (across * down, diagonal, matrix.shape[1]), row_basis)
    return Scale(halvings, normalisation, tiling, whitening, bases)


def read_column_extractor(entry: Entry, framing: Framing, row_basis: RowBasis) -> ColumnExtractor:
    """Read the paper's extractor."""
    require(framing.grey, "the paper's columns are grey")
    width, height = framing.size
    return ColumnExtractor(framing, _read_bases(entry["bases"], (width, 1, height), row_basis))


def read_held_out(entry: Entry, boxes: BoxMetrics | None) -> HeldOut:
    """Read one target's metrics."""
    false_alarm_rate, auc, mean_colour_auc = (
        read_share(entry[name]) for name in ("false_alarm_rate", "auc", "mean_colour_auc")
    )
    require((false_alarm_rate is None) == (auc is None), "a held-out metric is missing")
    counts = entry["target_samples"].whole(), entry["background_samples"].whole()
    hit_rate = entry["hit_rate"].number(0, 1)
    return HeldOut(*counts, hit_rate, false_alarm_rate, auc, mean_colour_auc, boxes)


def read_share(entry: Entry) -> float | None:
    """Read a metric from 0 to 1 that may be unknown."""
    return entry.number(0, 1) if entry else None


def read_provenance(entry: Entry, held_out: tuple[HeldOut, ...]) -> Provenance:
    """Read how the model was made."""
    sources = tuple(
        Source(
            each["name"].of(str),
            each["topic"].of(str),
            each["size"].size(MAX_SIDE),
            each["grey"].of(bool),
            each["target_samples"].whole(),
            each["background_samples"].whole(),
        )
        for each in entry["sources"]
    )
    column_error, row_error = (error.number() for error in entry["orthogonality_error"])
    return Provenance(
        entry["version"].of(str),
        entry["settings"].of(dict),
        sources,
        held_out,
        (column_error, row_error),
        entry["fingerprints"].array(None, dtype=np.int64),
    )


def _read_bases(entry: Entry, shape: tuple[int, int, int], row_basis: RowBasis) -> Bases:
    (blocks, members, m), (down, across) = shape, row_basis
    require(len(down) * len(across) == blocks, "the row basis does not fit the frame")
    landmarks, kernel = entry["landmarks"], entry["landmarks"]["kernel"]
    Z, degree = landmarks["Z"].array(None, m), kernel["degree"].whole(1, 64)
    E, q = entry["E"].array(len(Z), None), down.shape[1] * across.shape[1]
    _require_bounded(blocks * members * max(m, len(Z)))
    _require_bounded(max(q, down.shape[1] * len(across)) * max(E.shape))
    require(min(E.min(), down.min(), across.min()) >= 0, "a basis is negative")
    centring = None
    if stored := landmarks["centring"]:
        centring = Centring(stored["shift"].array(len(Z)), stored["scale"].positive())
    polynomial = Kernel(kernel["offset"].number(), kernel["scale"].number(), degree)
    return Bases(Landmarks(Z, polynomial, centring), E, down, across)


def _require_bounded(entries: int) -> None:
    require(entries <= _LARGEST_MATRIX, "it claims an absurd amount of work for each frame")
