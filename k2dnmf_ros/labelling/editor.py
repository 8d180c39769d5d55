"""Changes to the labels, with undo and redo, and the list of targets."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.labelling import edits
from k2dnmf_ros.labelling.edits import Entries
from k2dnmf_ros.labelling.store import Store
from k2dnmf_ros.recordings.labels.document import Entry, FaultList
from k2dnmf_ros.recordings.labels.names import clean_name, settle_names
from k2dnmf_ros.recordings.labels.rows import RESERVED, LabelRow, Origin

_MOST_STEPS = 1000


@dataclass(frozen=True)
class Step:
    """One change. It names rows by their meaning, so it can be undone after others' changes."""

    title: str
    removed: Entries
    added: Entries
    renamed: tuple[str, str] | None = None

    def reversed(self) -> "Step":
        """Return the step that takes this one back."""
        return Step(self.title, self.added, self.removed, self.renamed and self.renamed[::-1])


class Editor:
    """One labels file, as all of the page's tabs share it. For one thread at a time."""

    def __init__(self, path: Path, recordings: Sequence[Path]) -> None:
        self.store = Store(path, recordings)
        self.targets: list[str] = []
        """In a steady order, with those that have no row at present."""
        self.done: deque[Step] = deque(maxlen=_MOST_STEPS)
        self.undone: list[Step] = []
        self.outside_changes = 0
        self.renames: list[tuple[str, str]] = []
        """Every renaming so far, so that a model's names can be followed."""
        self._written: set[Entry] = set()
        self._erased: set[Entry] = set()
        self._list_targets()

    def entries(self, recording: str) -> list[Entry]:
        """Return one recording's stretches and boxes."""
        return [each for each in self.store.document.entries if each.recording == recording]

    def refresh(self) -> None:
        """Take in what another program has saved."""
        before = self.store.document
        self.store.refresh()
        if self.store.document is not before:
            self.outside_changes += 1
            named = {each.label for each in self.store.document.entries}
            dropped = {each.label for each in before.entries} - named
            self.targets = [name for name in self.targets if name not in dropped]
            self._list_targets()

    def edit(self, title: str, recording: str, change: Callable[[Entries], Entries]) -> Step | None:
        """Change one recording's entries and save. Return None if that changes nothing."""
        with self.store.held():
            self.refresh()
            before = self.entries(recording)
            return self._do(title, before, change(before))

    def undo(self) -> Step | None:
        """Take back the latest change that was made here, and nothing that was made elsewhere."""
        return self._shift(self.done, self.undone)

    def redo(self) -> Step | None:
        """Make the change again that was undone last."""
        return self._shift(self.undone, self.done)

    def add_target(self, text: str) -> str:
        """Add a target that has no row yet, and return its name as it is spelt."""
        name = self._checked(text, self.targets)
        self.targets += [name] * (name not in self.targets)
        return name

    def remove_target(self, name: str) -> None:
        """Remove a target that has no row."""
        if any(each.label == name for each in self.store.document.entries):
            raise LabelError(f"{name} still has stretches or boxes")
        self.targets = [other for other in self.targets if other != name]

    def rename(self, old: str, text: str) -> str:
        """Rename a target in every recording of the file. Another target's name merges the two."""
        with self.store.held():
            self.refresh()
            if old not in self.targets:
                raise LabelError(f"there is no target {old!r} any more")
            new = self._checked(text, [name for name in self.targets if name != old])
            before = [each for each in self.store.document.entries if each.label == old]
            if new != old:
                after = [replace(each, label=new) for each in before]
                self._record(Step(f"Renamed {old} to {new}", before, after, (old, new)))
        return new

    def overwritten(self) -> tuple[list[Entry], list[Entry]]:
        """List what was erased here and is back, and what was written here and is gone.

        A spreadsheet does that when it saves a copy that it opened before those changes.
        """
        entries = self.store.document.entries
        return [each for each in entries if each in self._erased], [*self._written - set(entries)]

    def restore(self) -> None:
        """Make the overwritten changes again, on top of what the other program saved."""
        with self.store.held():
            self.refresh()
            (back, gone), before = self.overwritten(), self.store.document.entries
            after = [each for each in before if each not in back]
            for recording in {each.recording for each in gone}:
                own = [each for each in after if each.recording == recording]
                for lost in sorted(gone, key=lambda each: (bool(each.box), each.start)):
                    if lost.recording == recording:
                        own = [*own, lost] if lost.box else edits.mark(own, lost)
                after = [each for each in after if each.recording != recording] + own
            self._do("Put back the overwritten changes", before, after)
        self.forget_overwritten()

    def forget_overwritten(self) -> None:
        """Take the file as it is."""
        entries = set(self.store.document.entries)
        self._written &= entries
        self._erased -= entries

    def _do(self, title: str, before: Entries, after: Entries) -> Step | None:
        if Counter(before) == Counter(after):
            return None
        old, new = set(map(id, before)), set(map(id, after))
        removed = [each for each in before if id(each) not in new]
        return self._record(Step(title, removed, [each for each in after if id(each) not in old]))

    def _record(self, step: Step) -> Step:
        self._apply(step)
        self.done.append(step.reversed())
        self.undone.clear()
        return step

    def _shift(
        self, source: deque[Step] | list[Step], sink: deque[Step] | list[Step]
    ) -> Step | None:
        if not source:
            return None
        with self.store.held():
            self.refresh()
            step, rest, found = source[-1], list(self.store.document.entries), []
            if Counter(step.removed) - Counter(rest):
                source.pop()
                raise LabelError(
                    f"another program has since changed the rows of “{step.title}”, so that step "
                    "was passed over"
                )
            for wanted in step.removed:
                entry, rest = edits.take(rest, wanted)
                found.append(entry)
            step = replace(step, removed=found)
            self._apply(step)
        source.pop()
        sink.append(step.reversed())
        return step

    def _apply(self, step: Step) -> None:
        if step.removed or step.added:
            self.store.change(step.removed, step.added)
        entries = set(self.store.document.entries)
        self._written = self._written - set(step.removed) | set(step.added) & entries
        self._erased = self._erased - set(step.added) | set(step.removed) - entries
        if step.renamed:
            old, new = step.renamed
            self.renames.append(step.renamed)
            self.targets = [new if name == old else name for name in self.targets]
        self._list_targets()

    def _list_targets(self) -> None:
        named = [each.label for each in self.store.document.entries if each.label not in RESERVED]
        self.targets = list({name.casefold(): name for name in [*self.targets, *named]}.values())

    def _checked(self, text: str, others: Sequence[str]) -> str:
        if not text.strip():
            raise LabelError("type a name for the target")
        if (name := clean_name(text)) in RESERVED:
            raise LabelError(f"{name} has a lane already: give the target another name")
        faults = FaultList()
        rows = [LabelRow(Path(), 0, 1, each, Origin("another lane")) for each in (*others, name)]
        settled, _ = settle_names(rows, others, (), faults)
        if faults.found:
            raise LabelError(faults.found[0][1])
        return settled[-1].label
