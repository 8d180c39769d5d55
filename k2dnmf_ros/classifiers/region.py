"""The default classifier. It judges the best region of a frame, so the scenery does not decide."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.classifiers.head import Finder, RegionScaler, Verifier
from k2dnmf_ros.classifiers.windows import Window, windows_of


@lru_cache(maxsize=8)
def _own_windows(counts: tuple[int, ...], targets: int, sharpness: float) -> Array:
    """Return the favour that makes each head's soft maximum one of its own size's windows."""
    sizes = np.arange(len(counts))
    own = np.log(sum(counts) / np.array(counts)) / sharpness
    favour = np.where(sizes[:, None] == sizes.repeat(counts), own[:, None], -np.inf)
    return favour.repeat(targets, axis=0).astype(np.float32)


@dataclass(frozen=True)
class RegionClassifier:
    """For each target, the mean of one head for each size of window."""

    sizes: tuple[Window, ...]
    """From the smallest to the largest."""
    finder: Finder
    """The heads of every target for the first size, then those for the second, and so on."""
    scaler: RegionScaler
    verifier: Verifier
    context: float
    logit_weight: float
    """What a head's logit counts for, beside its verifier's value."""
    logit_ceiling: float
    """A linear score grows without bound on strong, unknown things, so it counts up to this."""
    thresholds: Array
    steepness: float
    """Log odds of the degree for each unit of score."""

    def scores(self, maps: Array) -> Array:
        """Return N x T, near 1 for a target and near 0 otherwise."""
        return self.combine(*self.stages(maps))

    def stages(self, maps: Array) -> tuple[Array, Array]:
        """Return every head's logit and its verified value, each N x K."""
        windows, counts = windows_of(maps, self.sizes, self.context)
        favour = _own_windows(tuple(counts), len(self.thresholds), self.finder.sharpness)
        logits, regions = self.finder.find(windows, favour)
        return logits, self.verifier.verify(self.scaler(regions))

    def combine(self, logits: Array, verified: Array) -> Array:
        """Turn the heads' two stages into scores."""
        each = verified + self.logit_weight * np.minimum(logits, self.logit_ceiling)
        scores: Array = each @ self._averaging
        return scores

    def degrees(self, scores: Array) -> Array:
        """Apply a sigmoid that passes through the standard limit at the threshold."""
        shortfall = np.minimum(self.steepness * (self.thresholds - scores), 700)
        degrees: Array = 1 / (1 + (1 - STANDARD_LIMIT) / STANDARD_LIMIT * np.exp(shortfall))
        return degrees

    @cached_property
    def _averaging(self) -> Array:
        """K x T: from the heads to the mean of each target's."""
        shares = np.eye(len(self.thresholds), dtype=np.float32) / len(self.sizes)
        return np.tile(shares, (len(self.sizes), 1))
