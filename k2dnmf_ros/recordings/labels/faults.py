"""Every bad line in one error, so that the user mends them in one go."""

from collections.abc import Iterator
from contextlib import contextmanager

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.labels.rows import Origin

_MOST_FAULTS = 200
"""Beyond this many, the input is something else, and reading on would only take time."""


class Faults:
    """Collects what is wrong. Lines that have the same fault share a message."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, str], dict[int, None]] = {}

    def add(self, origin: Origin, message: str) -> None:
        """Note one fault."""
        self._lines.setdefault((origin.place, message), {})[origin.line] = None
        if len(self._lines) >= _MOST_FAULTS:
            raise LabelError(f"{self._text()}\nand perhaps more: mend these first")

    @contextmanager
    def at(self, origin: Origin) -> Iterator[None]:
        """Note a LabelError as a fault of this line, and carry on after the block."""
        try:
            yield
        except LabelError as error:
            self.add(origin, str(error))

    def refuse(self) -> None:
        """Raise them all, if there are any."""
        if self._lines:
            raise LabelError(self._text())

    def _text(self) -> str:
        faults = sorted(self._lines.items(), key=lambda fault: (fault[0][0], min(fault[1])))
        messages = []
        for (place, message), lines in faults:
            first, *others = sorted(lines)
            also = "".join(f", line {line}" for line in others[:_MOST_FAULTS])
            if others[_MOST_FAULTS:]:
                also += f" and {len(others) - _MOST_FAULTS} more"
            messages.append(f"{Origin(place, first)}{also}: {message}")
        return "\n".join(messages)
