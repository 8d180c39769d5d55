"""`k2dnmf compare` with its defaults, on as much footage as the paper had."""

from pathlib import Path

from benchmark.speed.timing import k2dnmf
from benchmark.synthetic import VGA, fields, frames, record


def run(scratch: Path) -> None:
    """Print its time. This is the one part that uses two threads."""
    jpegs = {side: [fields(frame, "jpeg") for frame in frames(side, VGA)] for side in (True, False)}
    targets = [record(scratch / str(kind), jpegs[True], 50, fps=4) for kind in range(6)]
    background = record(scratch / "background", jpegs[False], 300, fps=4)
    seconds, peak = k2dnmf(
        "compare", "--target", *targets, "--background", background, "-o", scratch
    )
    print(f"\nk2dnmf compare, 1200 samples of each class: {seconds:.0f} s, {peak:.0f} MB")
