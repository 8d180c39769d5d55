"""Keeping a bounded number of samples from footage of any length."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from k2dnmf_ros.training.dataset import Example


@dataclass
class _Group:
    kept: list[Example] = field(default_factory=list)
    offered: int = 0
    stride: int = 1


class Thinning:
    """Thins each class of each recording evenly, the longest first, so that short ones survive."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._groups: dict[Hashable, _Group] = {}
        self._held = 0
        self.offered = 0

    def offer(self, example: Example) -> None:
        """Take the next sample. Those with boxes are a class of their own."""
        key = example.recording, example.targets, bool(example.boxes)
        group = self._groups.setdefault(key, _Group())
        if group.offered % group.stride == 0:
            # The frame may be a view of a whole message.
            group.kept.append(replace(example, frame=example.frame.copy()))
            self._held += 1
        group.offered += 1
        self.offered += 1
        if self._held > 2 * self._limit:
            longest = max(self._groups.values(), key=lambda each: len(each.kept))
            self._held -= len(longest.kept) // 2
            longest.kept, longest.stride = longest.kept[::2], 2 * longest.stride

    def examples(self) -> list[Example]:
        """Return up to the limit, or one of each group if there are more groups, in time order."""
        groups = sorted((group.kept for group in self._groups.values()), key=len)
        chosen: list[Example] = []
        for done, kept in enumerate(groups):
            count = min(len(kept), max((self._limit - len(chosen)) // (len(groups) - done), 1))
            chosen += [kept[index * len(kept) // count] for index in range(count)]
        return sorted(chosen, key=lambda example: (example.recording, example.time))
