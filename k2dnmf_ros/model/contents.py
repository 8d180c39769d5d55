"""Everything that a model file holds."""

from dataclasses import dataclass

from k2dnmf_ros.classifiers.classifier import Classifier
from k2dnmf_ros.classifiers.location.locator import Locator
from k2dnmf_ros.classifiers.novelty import SceneTest
from k2dnmf_ros.features.extractor import Extractor
from k2dnmf_ros.model.provenance import Provenance

MOST_TARGETS = 16


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """The parts of a model. Whatever there is one of for each target is in `targets`' order."""

    targets: tuple[str, ...]
    extractor: Extractor
    classifier: Classifier
    locators: tuple[Locator | None, ...]
    """None for a target that was learnt without background."""
    scene_tests: tuple[SceneTest, ...]
    provenance: Provenance
