"""A model as the tree of format 2. The names here are the file's, whatever the classes' are."""

from typing import Any

from k2dnmf_ros.classifiers.classifier import Classifier
from k2dnmf_ros.classifiers.distances import Scaler
from k2dnmf_ros.classifiers.location.box import BoxLocator
from k2dnmf_ros.classifiers.location.cells import CellFeatures
from k2dnmf_ros.classifiers.location.locator import Locator
from k2dnmf_ros.classifiers.location.point import PointLocator
from k2dnmf_ros.classifiers.location.strongest_tile import StrongestTile
from k2dnmf_ros.classifiers.one_class import Ball, NearestTarget
from k2dnmf_ros.classifiers.region import RegionClassifier
from k2dnmf_ros.factorisation.bases import Bases
from k2dnmf_ros.features.columns import ColumnExtractor
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.features.tiles import Scale, TileExtractor
from k2dnmf_ros.model.contents import Contents
from k2dnmf_ros.model.provenance import HeldOut, Provenance

Tree = dict[str, Any]


def to_tree(model: Contents) -> Tree:
    """Lay a model out for `archive.pack`."""
    each_target = zip(model.targets, model.locators, model.provenance.held_out, strict=True)
    return {
        "extractor": _extractor(model.extractor),
        "classifier": _classifier(model.classifier),
        "targets": [
            {"name": name, "locator": _locator(locator), "held_out": _held_out(held_out)}
            for name, locator, held_out in each_target
        ],
        "scene_tests": [
            _pick(test, "vector radius")
            | _scaler(test.scaler)
            | {"prototypes": test.prototypes.vectors}
            for test in model.scene_tests
        ],
        "provenance": _provenance(model.provenance),
    }


def _pick(part: object, names: str) -> Tree:
    """Store these attributes under their own names, and no others that the class may gain."""
    return {name: getattr(part, name) for name in names.split()}


def _extractor(extractor: Extractor) -> Tree:
    framing = _pick(extractor.framing, "size crop grey bar_level")
    if isinstance(extractor, ColumnExtractor):
        return {"kind": "columns", "framing": framing, "bases": _bases(extractor.bases)}
    assert isinstance(extractor, TileExtractor)
    scales = [_scale(scale) for scale in extractor.scales]
    constants = _pick(extractor, "square_roots floor")
    return {"kind": "tiles", "framing": framing, "scales": scales, **constants}


def _scale(scale: Scale) -> Tree:
    constants = "log_offset mixing surround floor coupling port_margin"
    return {
        "halvings": scale.halvings,
        "normalisation": _pick(scale.normalisation, constants),
        "tiling": _pick(scale.tiling, "tile stride diagonal"),
        "whitening": _pick(scale.whitening, "matrix softness"),
        "bases": _bases(scale.bases),
    }


def _bases(bases: Bases) -> Tree:
    centring = bases.landmarks.centring
    landmarks = {
        "Z": bases.landmarks.Z,
        "kernel": _pick(bases.landmarks.kernel, "offset scale degree"),
        "centring": _pick(centring, "shift scale") if centring else None,
    }
    return {"landmarks": landmarks, **_pick(bases, "E down across")}


def _classifier(classifier: Classifier) -> Tree:
    if isinstance(classifier, Ball):
        return {"kind": "ball", **_pick(classifier, "thresholds centres")}
    if isinstance(classifier, NearestTarget):
        return {
            "kind": "nearest target",
            "thresholds": classifier.thresholds,
            "prototypes": [each.vectors for each in classifier.prototypes],
            **_scaler(classifier.scaler),
        }
    assert isinstance(classifier, RegionClassifier)
    return {
        "kind": "region",
        "windows": [_pick(size, "side stride") for size in classifier.sizes],
        **_pick(classifier, "thresholds context logit_weight logit_ceiling steepness"),
        **_pick(classifier.finder, "weights biases sharpness"),
        **_scaler(classifier.scaler.scaler),
        "unit_length": classifier.scaler.unit_length,
        "prototypes": classifier.verifier.prototypes.vectors,
        **_pick(classifier.verifier, "own coefficients bandwidths usual_distance markdown"),
    }


def _scaler(scaler: Scaler) -> Tree:
    return _pick(scaler, "mean spread")


def _locator(locator: Locator | None) -> Tree | None:
    if isinstance(locator, PointLocator):
        return {"kind": "point", "weights": locator.weights, **_cells(locator.cells)}
    if isinstance(locator, BoxLocator):
        regressions = {"votes": locator.votes, "refinements": (locator.rough, locator.fine)}
        return {"kind": "box", **regressions, **_cells(locator.cells)}
    if isinstance(locator, StrongestTile):
        return {"kind": "strongest tile", "evidence": locator.evidence}
    assert locator is None
    return None


def _cells(cells: CellFeatures) -> Tree:
    return {
        "own": _pick(cells.own, "matrix offset"),
        "around": _pick(cells.around, "matrix offset"),
    }


def _held_out(held_out: HeldOut) -> Tree:
    boxes = held_out.boxes and _pick(held_out.boxes, "samples centre_in_box overlapping")
    metrics = "target_samples background_samples hit_rate false_alarm_rate auc mean_colour_auc"
    return {**_pick(held_out, metrics), "boxes": boxes}


def _provenance(provenance: Provenance) -> Tree:
    each_source = "name topic size grey target_samples background_samples"
    return {
        **_pick(provenance, "version settings orthogonality_error fingerprints"),
        "sources": [_pick(source, each_source) for source in provenance.sources],
    }
