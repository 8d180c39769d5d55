"""How models of format 1 locate their target."""

from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.locator import Location, Point
from k2dnmf_ros.features.extractor import Features
from k2dnmf_ros.features.tiles import Scale

_BLUR = 2.5
"""In tiles: evidence must come from a region, not from one bright speck."""


@dataclass(frozen=True)
class StrongestTile:
    """Each part shares out its evidence among the tiles, by how strongly it responds there."""

    scale: Scale
    evidence: Array
    """For each part, how much stronger it is in target frames than in background."""

    def locate(self, features: Features, near: Point | None) -> Location:
        """Return the centre of the tile with the most evidence, wherever the last one was."""
        bases, tiling = self.scale.bases, self.scale.tiling
        size = features.contrast.shape[1], len(features.contrast)
        weights = bases.E @ (self.evidence * np.exp(-features.map.max(axis=(0, 1))))
        k = bases.landmarks.block_k(self.scale.columns(features.contrast))
        heat = (k @ weights).reshape(tiling.grid(size)[::-1])
        peak = cv2.minMaxLoc(cv2.GaussianBlur(heat, (0, 0), _BLUR, borderType=cv2.BORDER_CONSTANT))
        x, y = ((peak[3][i] * tiling.stride + tiling.tile[i] / 2) / size[i] for i in (0, 1))
        return Location((x, y))
