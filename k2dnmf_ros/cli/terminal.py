"""Progress and warnings on the terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from k2dnmf_ros.progress import Progress

_LOG_PERIOD = 2.0


class _Display:
    """A bar on a terminal; into a log, a line every few seconds."""

    def __init__(self) -> None:
        layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
        self.bar = tqdm(total=1.0, bar_format=layout, leave=False, disable=None, miniters=0)
        self._stage = ""
        self._logged_at = time.monotonic()

    def __call__(self, stage: str, fraction: float) -> None:
        if not self.bar.disable:
            if stage != self._stage:
                self._stage = stage
                self.bar.set_description_str(stage, refresh=False)
                self.bar.reset()
            self.bar.update(fraction - self.bar.n)
        elif time.monotonic() - self._logged_at > _LOG_PERIOD:
            self._logged_at = time.monotonic()
            print(f"{stage}: {fraction:.0%}", file=sys.stderr)


@contextmanager
def reporting() -> Iterator[tuple[Progress, list[str]]]:
    """Show progress, then print the warnings that were gathered, whether or not the job failed."""
    display, notes = _Display(), list[str]()
    try:
        yield display, notes
    finally:
        display.bar.close()
        for note in notes:
            print(f"warning: {note}", file=sys.stderr)
