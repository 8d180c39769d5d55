"""Format 1: one unnamed target, judged by the whole frame.

It left several constants to the code. They are written out here, and must never change.
"""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import Classifier
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler
from k2dnmf_ros.classifiers.head import Finder, RegionScaler, Verifier
from k2dnmf_ros.classifiers.location.locator import Locator
from k2dnmf_ros.classifiers.location.strongest_tile import StrongestTile
from k2dnmf_ros.classifiers.novelty import SceneTest
from k2dnmf_ros.classifiers.one_class import Ball, NearestTarget
from k2dnmf_ros.classifiers.region import RegionClassifier
from k2dnmf_ros.classifiers.windows import Window
from k2dnmf_ros.factorisation.bases import ONE_ROW
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.features.normalisation import Normalisation
from k2dnmf_ros.features.tiles import TileExtractor
from k2dnmf_ros.model.archive import Entry
from k2dnmf_ros.model.contents import Contents
from k2dnmf_ros.model.read_common import (
    RowBasis,
    read_column_extractor,
    read_framing,
    read_held_out,
    read_provenance,
    read_scale,
)

_Parts = tuple[Extractor, Classifier, Locator | None, SceneTest]


def read_format1(root: Entry) -> Contents:
    """Read a file of format 1 as a model whose one target is called `target`."""
    read_parts = _tile_parts if root["extractor"]["whitening"] else _paper_parts
    extractor, classifier, locator, scene_test = read_parts(root["extractor"], root["rule"])
    held_out = read_held_out(root["provenance"]["held_out"], None)
    provenance = read_provenance(root["provenance"], (held_out,))
    return Contents(("target",), extractor, classifier, (locator,), (scene_test,), provenance)


def _paper_parts(entry: Entry, rule: Entry) -> _Parts:
    extractor = read_column_extractor(
        entry, read_framing(entry["framing"], bar_level=0), _row_basis(entry)
    )
    p, q = extractor.bases.E.shape[1], extractor.bases.pools[1]
    centre = rule["mean"].array(p * q).reshape(p, q).T.reshape(1, -1)
    unscaled = Scaler(np.zeros(p * q, np.float32), np.ones(p * q, np.float32))
    scenes = SceneTest("all parts", unscaled, Prototypes(centre), rule["strange_distance"].number())
    return extractor, Ball(_distance_threshold(rule), centre), None, scenes


def _tile_parts(entry: Entry, rule: Entry) -> _Parts:
    framing = read_framing(entry["framing"], bar_level=0)
    unmixed = np.eye(1 if framing.grey else 3, dtype=np.float32)
    normalisation = Normalisation(40, unmixed, 17, floor=0.002, coupling=0, port_margin=0)
    scale = read_scale(entry, framing, 0, normalisation, 1, _row_basis(entry))
    p = scale.bases.E.shape[1]
    extractor = TileExtractor(framing, (scale,), square_roots=0, floor=1e-6)

    scaler = Scaler(rule["mean"].array(p), rule["spread"].array(p))
    prototypes = rule["prototypes"].array(None, p)
    real = rule["real"].whole(1, len(prototypes))
    own, radius = rule["targets"].whole(1, real), rule["strange_distance"].number()
    scenes = SceneTest("strongest parts", scaler, Prototypes(prototypes[:real]), radius)
    if not (contrast := rule["contrast"]):
        nearest = NearestTarget(_distance_threshold(rule), scaler, (Prototypes(prototypes[:own]),))
        return extractor, nearest, None, scenes

    verifier = Verifier(
        Prototypes(prototypes[None]),
        np.array([own]),
        contrast["weights"].array(len(prototypes))[None],
        np.array([contrast["bandwidth"].positive()], np.float32),
        contrast["usual_distance"].positive(),
        markdown=0.5,
    )
    no_finder = Finder(np.zeros((1, p), np.float32), np.zeros(1, np.float32), sharpness=1)
    classifier = RegionClassifier(
        (Window(0),),
        no_finder,
        RegionScaler(Scaler(scaler.mean[None], scaler.spread[None]), unit_length=False),
        verifier,
        context=0,
        logit_weight=0,
        logit_ceiling=0,
        thresholds=np.array([rule["threshold"].number()]),
        steepness=8,
    )
    return extractor, classifier, StrongestTile(scale, contrast["evidence"].array(p)), scenes


def _row_basis(entry: Entry) -> RowBasis:
    return ONE_ROW, entry["bases"]["R"].array(None, None)


def _distance_threshold(rule: Entry) -> Array:
    return np.array([rule["threshold"].number(high=-1e-30)])
