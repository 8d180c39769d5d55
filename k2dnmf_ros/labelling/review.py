"""A model set against the labels: its degrees, its disputes and its proposals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from k2dnmf_ros.labelling import edits
from k2dnmf_ros.labelling.editor import Editor
from k2dnmf_ros.labelling.edits import Entries, spans_of, unlabelled
from k2dnmf_ros.labelling.scores import Score, Scores
from k2dnmf_ros.labelling.spans import Span, edge_at, within, without
from k2dnmf_ros.model.model import Model
from k2dnmf_ros.recordings.labels.document import Entry
from k2dnmf_ros.recordings.labels.rows import BACKGROUND, IGNORE
from k2dnmf_ros.training.disputes import find_disputes
from k2dnmf_ros.training.fit import Fit

DISPUTE, PROPOSAL = "dispute", "proposal"


@dataclass(frozen=True)
class Finding:
    """A stretch in which the model says something that the labels do not."""

    kind: str
    recording: str
    target: str
    start: float
    end: float
    degree: float
    labels_say: tuple[str, ...]
    model_says: tuple[str, ...]


class Review:
    """A finding is worked out from the labels as they are now, so it goes once they agree."""

    def __init__(self, model: Model, editor: Editor, labels: Entries, renames: int) -> None:
        """`labels` are the entries from when the model was made, after that many `renames`."""
        self.model, self.labels = model, labels
        self._editor, self._renames = editor, renames
        self.scores: dict[str, Scores] = {}
        self.is_held_out = self.is_scored = False
        self._disputes: list[Finding] = []
        self._dismissed: dict[tuple[str, str], list[Span]] = {}

    def take_fit(self, fit: Fit, recordings: Sequence[str]) -> None:
        """Take the held-out degrees and the disputes. `recordings` has the footage's keys."""
        self.is_held_out = True
        for example, degrees in zip(fit.dataset.examples, fit.held_out_degrees, strict=True):
            scores = self.scores.setdefault(recordings[example.recording], Scores())
            scores.held_out.append(Score(example.time, tuple(degrees.tolist())))
        self._disputes = [
            Finding(
                DISPUTE,
                recordings[each.recording],
                each.target,
                edge_at(each.start),
                edge_at(each.end),
                each.matching_degree,
                each.labels_say,
                each.model_says,
            )
            for each in find_disputes(fit)
        ]

    def lane(self, target: str) -> str:
        """Return what one of the model's targets is called on the page by now."""
        for old, new in self._editor.renames[self._renames :]:
            target = new if target.casefold() == old.casefold() else target
        spellings = {name.casefold(): name for name in self._editor.targets}
        return spellings.get(target.casefold(), target)

    def findings(self, recording: str, end: float, period: float) -> list[Finding]:
        """List what is still open in one recording, in order of time."""
        entries, found = self._editor.entries(recording), []
        # Accepting a gate labels that time, which must not hide the proposal of a buoy beside it.
        then = [each for each in self.labels if each.recording == recording]
        free = unlabelled(then, (0, end)) + unlabelled(entries, (0, end))
        proposals = [
            Finding(PROPOSAL, recording, name, *span, peak, (), (name,))
            for index, span, peak in self.scores.get(recording, Scores()).sightings
            for name in [self.model.targets[index]]
        ]
        for finding in map(self._renamed, self._disputes + proposals):
            if finding.recording != recording:
                continue
            own = spans_of(entries, finding.target)
            settled = spans_of(entries, IGNORE) + self._dismissed_of(finding)
            spans = without([(finding.start, finding.end)], settled)
            if finding.kind == PROPOSAL:
                spans = without(within(spans, free), own + spans_of(entries, BACKGROUND))
            elif finding.target in finding.labels_say:
                spans = within(spans, own)
            else:
                spans = without(spans, own)
            found += [replace(finding, start=a, end=b) for a, b in spans if b - a > 1.5 * period]
        return sorted(found, key=lambda finding: finding.start)

    def dismiss(self, finding: Finding, spans: Sequence[Span]) -> None:
        """Stop listing these parts of a finding."""
        self._dismissed_of(finding).extend(spans)

    def _dismissed_of(self, finding: Finding) -> list[Span]:
        return self._dismissed.setdefault((finding.recording, finding.target), [])

    def _renamed(self, finding: Finding) -> Finding:
        return replace(
            finding,
            target=self.lane(finding.target),
            labels_say=tuple(map(self.lane, finding.labels_say)),
            model_says=tuple(map(self.lane, finding.model_says)),
        )


def accept(entries: Entries, finding: Finding) -> list[Entry]:
    """Make the labels say what the model says."""
    span = finding.start, finding.end
    was_labelled = without([span], unlabelled(entries, span))
    for name in set(finding.labels_say) - set(finding.model_says):
        entries = edits.erase(entries, name, span)
    for name in finding.model_says:
        if name not in finding.labels_say:
            entries = edits.mark(entries, Entry(finding.recording, *span, name))
    return edits.fill(entries, finding.recording, was_labelled)
