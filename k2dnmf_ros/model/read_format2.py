"""Format 2: named targets, and every constant that decides a score. `write_format2` is its twin."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import Classifier
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler
from k2dnmf_ros.classifiers.head import Finder, RegionScaler, Verifier
from k2dnmf_ros.classifiers.location.box import BoxLocator
from k2dnmf_ros.classifiers.location.cells import CellFeatures, Projection
from k2dnmf_ros.classifiers.location.locator import Locator
from k2dnmf_ros.classifiers.location.point import PointLocator
from k2dnmf_ros.classifiers.location.strongest_tile import StrongestTile
from k2dnmf_ros.classifiers.novelty import SceneTest
from k2dnmf_ros.classifiers.one_class import Ball, NearestTarget
from k2dnmf_ros.classifiers.region import RegionClassifier
from k2dnmf_ros.classifiers.windows import Window
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.features.normalisation import Normalisation
from k2dnmf_ros.features.tiles import Scale, TileExtractor
from k2dnmf_ros.model.archive import Entry, require
from k2dnmf_ros.model.contents import MOST_TARGETS, Contents
from k2dnmf_ros.model.provenance import BoxMetrics, HeldOut
from k2dnmf_ros.model.read_common import (
    LARGEST_SIDE,
    RowBasis,
    read_column_extractor,
    read_framing,
    read_held_out,
    read_provenance,
    read_scale,
    read_share,
)


def read_format2(root: Entry) -> Contents:
    """Read a file of format 2. Shapes that are not checked here are tried out on a frame."""
    targets = list(root["targets"])
    names = tuple(target["name"].of(str) for target in targets)
    require(0 < len(set(names)) == len(names) <= MOST_TARGETS and all(names), "bad target names")
    extractor = _extractor(root["extractor"])
    held_out = tuple(_held_out(target["held_out"]) for target in targets)
    return Contents(
        names,
        extractor,
        _classifier(root["classifier"], len(names)),
        tuple(_locator(target["locator"], extractor) for target in targets),
        tuple(map(_scene_test, root["scene_tests"])),
        read_provenance(root["provenance"], held_out),
    )


def _kind(entry: Entry, *kinds: str) -> str:
    kind = entry["kind"].of(str)
    require(kind in kinds, f"{kind!r} is not one of {', '.join(kinds)}")
    return kind


def _extractor(entry: Entry) -> Extractor:
    framing = read_framing(entry["framing"], entry["framing"]["bar_level"].whole(0, 255))
    if _kind(entry, "tiles", "columns") == "columns":
        return read_column_extractor(entry, framing, _row_basis(entry))
    return TileExtractor(
        framing,
        tuple(_scale(scale, framing) for scale in entry["scales"]),
        entry["square_roots"].whole(0, 8),
        entry["floor"].number(0),
    )


def _scale(entry: Entry, framing: Framing) -> Scale:
    stored, channels = entry["normalisation"], 1 if framing.grey else 3
    normalisation = Normalisation(
        stored["log_offset"].positive(),
        stored["mixing"].array(channels, channels),
        stored["surround"].whole(0, LARGEST_SIDE),
        stored["floor"].positive(),
        stored["coupling"].number(0),
        stored["port_margin"].number(0, 0.25),
    )
    halvings, diagonal = entry["halvings"].whole(0, 8), entry["tiling"]["diagonal"].whole(1, 8)
    return read_scale(entry, framing, halvings, normalisation, diagonal, _row_basis(entry))


def _row_basis(entry: Entry) -> RowBasis:
    return entry["bases"]["down"].array(None, None), entry["bases"]["across"].array(None, None)


def _classifier(entry: Entry, T: int) -> Classifier:
    kind = _kind(entry, "region", "nearest target", "ball")
    thresholds = entry["thresholds"].array(T, dtype=np.float64)
    if kind == "region":
        return _region_classifier(entry, thresholds)
    require(thresholds.max() < 0, "a distance's threshold is not below zero")
    if kind == "ball":
        return Ball(thresholds, entry["centres"].array(T, None))
    prototypes = tuple(Prototypes(each.array(None, None)) for each in entry["prototypes"])
    return NearestTarget(thresholds, _scaler(entry), prototypes)


def _region_classifier(entry: Entry, thresholds: Array) -> RegionClassifier:
    sizes = tuple(
        Window(each["side"].whole(0, LARGEST_SIDE), each["stride"].whole(1, LARGEST_SIDE))
        for each in entry["windows"]
    )
    prototypes = entry["prototypes"].array(len(sizes) * len(thresholds), None, None)
    K, P, D = prototypes.shape
    verifier = Verifier(
        Prototypes(prototypes),
        entry["own"].array(K, dtype=np.int64),
        entry["coefficients"].array(K, P),
        entry["bandwidths"].array(K),
        entry["usual_distance"].positive(),
        entry["markdown"].number(0),
    )
    require(verifier.own.min() > 0 and verifier.bandwidths.min() > 0, "a verifier has no scale")
    scaler = Scaler(entry["mean"].array(K, D), entry["spread"].array(K, D))
    return RegionClassifier(
        sizes,
        Finder(
            entry["weights"].array(K, D), entry["biases"].array(K), entry["sharpness"].positive()
        ),
        RegionScaler(scaler, entry["unit_length"].of(bool)),
        verifier,
        entry["context"].number(),
        entry["logit_weight"].number(),
        entry["logit_ceiling"].number(),
        thresholds,
        entry["steepness"].positive(),
    )


def _scaler(entry: Entry) -> Scaler:
    mean = entry["mean"].array(None)
    return Scaler(mean, entry["spread"].array(len(mean)))


def _locator(entry: Entry, extractor: Extractor) -> Locator | None:
    if not entry:
        return None
    kind = _kind(entry, "point", "box", "strongest tile")
    if not isinstance(extractor, TileExtractor):
        raise ValueError("only tiles can locate a target")
    if kind == "strongest tile":
        return StrongestTile(extractor.scales[0], entry["evidence"].array(None))
    cells = CellFeatures(_projection(entry["own"]), _projection(entry["around"]))
    if kind == "point":
        return PointLocator(cells, entry["weights"].array(None))
    rough, fine = (each.array(None, 4) for each in entry["refinements"])
    return BoxLocator(cells, entry["votes"].array(None, 5), rough, fine)


def _projection(entry: Entry) -> Projection:
    matrix = entry["matrix"].array(None, None)
    return Projection(matrix, entry["offset"].array(matrix.shape[1]))


def _scene_test(entry: Entry) -> SceneTest:
    scaler = _scaler(entry)
    prototypes = Prototypes(entry["prototypes"].array(None, len(scaler.mean)))
    return SceneTest(entry["vector"].of(str), scaler, prototypes, entry["radius"].number(0))


def _held_out(entry: Entry) -> HeldOut:
    boxes = None
    if stored := entry["boxes"]:
        inside, overlapping = stored["centre_in_box"].number(0, 1), stored["overlapping"]
        boxes = BoxMetrics(stored["samples"].whole(), inside, read_share(overlapping))
    return read_held_out(entry, boxes)
