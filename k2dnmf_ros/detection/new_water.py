"""Whether the vehicle is in water that the model has not seen."""

from collections import deque

NEW_WATER = (
    "this water is unlike all the training footage, so 'no target' is unproven here: add ten "
    "seconds of the target and some empty water from here to the training footage, and train again"
)
_WINDOW, _SHORTEST_LOOK, _FEWEST_SAMPLES = 10.0, 7.0, 4
_PAUSE = 0.9
_RISE, _FALL = 0.8, 0.5


class NewWater:
    """Judges by the share of recent samples: single ones are often odd, or familiar by chance."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, bool]] = deque()
        self.is_new = False

    def is_due(self, now: float) -> bool:
        """Whether a sample is worth testing. Those of the same second are near copies."""
        return not self._samples or now - self._samples[-1][0] >= _PAUSE

    def see(self, is_novel: bool, now: float) -> bool:
        """Take a sample, and return `is_new`."""
        samples = self._samples
        samples.append((now, is_novel))
        while len(samples) > _FEWEST_SAMPLES and samples[0][0] < now - _WINDOW:
            samples.popleft()
        if now - samples[0][0] >= _SHORTEST_LOOK:
            self.is_new = self.seems_new
        return self.is_new

    @property
    def seems_new(self) -> bool:
        """What the recent samples suggest, however short a time they span."""
        novel = sum(is_novel for _, is_novel in self._samples)
        return novel >= max((_FALL if self.is_new else _RISE) * len(self._samples), _FEWEST_SAMPLES)
