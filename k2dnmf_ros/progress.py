"""How long jobs say where they are, without knowing who listens."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes the name of a stage and the fraction of it that is done."""


def no_progress(stage: str, fraction: float) -> None:
    """Report to nobody."""


Warn = Callable[[str], None]
"""Takes something that the user should know, though the job goes on."""
