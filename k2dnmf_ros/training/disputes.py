"""The stretches where the held-out model disputes the labels: one of the two is wrong there."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.fit import Fit
from k2dnmf_ros.training.stretches import degrees_by_stretch, stretches

_FEWEST_SAMPLES = 3
_LEAST_EVIDENCE = 2.0
"""In samples that flatly contradict their label."""
_DOUBT, _CERTAINTY = 0.5, 3.0
"""Log odds beyond the limit: where a sample starts to count, and where it counts in full."""


@dataclass(frozen=True)
class Dispute:
    """A stretch, `start` <= time < `end`, in which the model contradicts one target's label."""

    recording: int
    """The index of the footage."""
    target: str
    start: float
    end: float
    labels_say: tuple[str, ...]
    """The targets that are labelled in most of the stretch; none for background."""
    model_says: tuple[str, ...]
    """The targets that the model sees in most of it."""
    matching_degree: float
    """The target's median, held out."""
    evidence: float
    """How many samples that flatly contradict their label would weigh as much."""
    first_image: str = ""
    """If the recording is made of images, the name of the one at `start`."""

    @property
    def is_labelled(self) -> bool:
        """Whether the labels have the target there, which the model then does not see."""
        return self.target in self.labels_say


def find_disputes(fit: Fit) -> list[Dispute]:
    """Return the disputes, worst first. It refits the classifier, which takes a second or two."""
    return disputes_in(fit.dataset, degrees_by_stretch(fit))


def disputes_in(dataset: Dataset, degrees: Array) -> list[Dispute]:
    """Compare labels with held-out degrees. A dispute that a worse one covers is left out."""
    found = []
    for target, shows in enumerate(dataset.labels.T):
        evidence = _evidence(degrees[:, target], shows)
        for stretch in stretches(dataset, target):
            found += [
                _dispute(dataset, degrees, target, rows, float(evidence[rows].sum()))
                for rows in _heaviest_spans(stretch, evidence)
            ]
    kept: list[Dispute] = []
    for dispute in sorted(found, key=lambda each: -each.evidence):
        if not any(_covers(worse, dispute) for worse in kept):
            kept.append(dispute)
    return kept


def _dispute(
    dataset: Dataset, degrees: Array, target: int, rows: Array, evidence: float
) -> Dispute:
    first, medians = dataset.examples[rows[0]], np.median(degrees[rows], axis=0)
    times = [dataset.examples[row].time for row in rows]
    end = times[-1] + float(np.median(np.diff(times)))
    for following in dataset.examples[rows[-1] + 1 :][:1]:
        if following.recording == first.recording:
            end = min(end, following.time)
    return Dispute(
        first.recording,
        dataset.targets[target],
        first.time,
        end,
        _names(dataset.targets, dataset.labels[rows].mean(axis=0) > 0.5),
        _names(dataset.targets, medians >= STANDARD_LIMIT),
        float(medians[target]),
        evidence,
        PurePath(first.original).name,
    )


def _evidence(degrees: Array, shows: Array) -> Array:
    """Weigh each sample against its label, from -1 (plainly right) to 1 (plainly wrong)."""
    above = _log_odds(degrees) - _log_odds(np.array(STANDARD_LIMIT))
    against = np.where(shows, -above, above)
    return np.asarray(np.clip((against - _DOUBT) / (_CERTAINTY - _DOUBT), -1, 1))


def _log_odds(degrees: Array) -> Array:
    bounded = np.clip(degrees, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(bounded / (1 - bounded)))


def _heaviest_spans(run: Array, evidence: Array) -> Iterator[Array]:
    """Yield the span of a run with the most evidence, and so on either side of it."""
    remaining = [run]
    while remaining:
        rows = remaining.pop()
        totals = np.append(0, np.cumsum(evidence[rows]))
        gains = totals - np.minimum.accumulate(totals)
        if gains.max() >= _LEAST_EVIDENCE:
            stop = int(gains.argmax())
            first = int(totals[:stop].argmin())
            remaining += [rows[:first], rows[stop:]]
            if stop - first >= _FEWEST_SAMPLES:
                yield rows[first:stop]


def _names(targets: tuple[str, ...], chosen: Array) -> tuple[str, ...]:
    return tuple(name for name, is_chosen in zip(targets, chosen, strict=True) if is_chosen)


def _covers(worse: Dispute, other: Dispute) -> bool:
    overlap = min(worse.end, other.end) - max(worse.start, other.start)
    return worse.recording == other.recording and overlap > (other.end - other.start) / 2
