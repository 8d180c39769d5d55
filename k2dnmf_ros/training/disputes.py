"""The stretches where the held-out model disputes the labels: one of the two is wrong there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.training.fit import Fit

_FEWEST_SAMPLES = 3
_LEAST_EVIDENCE = 2.0
"""In samples that flatly contradict their label."""
_DOUBT, _CERTAINTY = 0.5, 3.0
"""Log odds beyond the limit: where a sample starts to count, and where it counts in full."""
_LONGEST_GAP = 3
"""In usual spacings of a recording's examples. A longer gap is time that nobody labelled."""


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

    @property
    def is_labelled(self) -> bool:
        """Whether the labels have the target there, which the model then does not see."""
        return self.target in self.labels_say


def find_disputes(fit: Fit) -> list[Dispute]:
    """Return the disputes, worst first. One that a worse one already covers is left out."""
    dataset, found = fit.dataset, list[Dispute]()
    times = np.array([example.time for example in dataset.examples])
    for recording in np.unique(dataset.recordings):
        (rows,) = np.nonzero(dataset.recordings == recording)
        found += _in_recording(
            int(recording),
            dataset.targets,
            times[rows],
            dataset.labels[rows],
            fit.held_out_degrees[rows],
        )
    kept: list[Dispute] = []
    for dispute in sorted(found, key=lambda each: -each.evidence):
        if not any(_covers(worse, dispute) for worse in kept):
            kept.append(dispute)
    return kept


def _in_recording(
    recording: int, targets: tuple[str, ...], times: Array, labels: Array, degrees: Array
) -> Iterator[Dispute]:
    if len(times) < _FEWEST_SAMPLES:
        return
    gaps = np.diff(times)
    spacing = float(np.median(gaps))
    ends = times + np.append(np.minimum(gaps, spacing), spacing)
    for index, target in enumerate(targets):
        shows = labels[:, index]
        evidence = _evidence(degrees[:, index], shows)
        breaks = (shows[1:] != shows[:-1]) | (gaps > _LONGEST_GAP * spacing)
        for run in np.split(np.arange(len(times)), np.flatnonzero(breaks) + 1):
            for rows in _heaviest_spans(run, evidence):
                medians = np.median(degrees[rows], axis=0)
                yield Dispute(
                    recording,
                    target,
                    float(times[rows[0]]),
                    float(ends[rows[-1]]),
                    _names(targets, labels[rows].mean(axis=0) > 0.5),
                    _names(targets, medians >= STANDARD_LIMIT),
                    float(medians[index]),
                    float(evidence[rows].sum()),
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
