"""Stopwatches for calls and for commands."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

import numpy as np

from benchmark.procfs import peak_megabytes


def in_turn(*contenders: tuple[Callable[[Any], object], Sequence[Any]]) -> list[float]:
    """Return each function's median seconds a call on its inputs, over alternating rounds."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(6):
        for (function, inputs), mine in zip(contenders, times, strict=True):
            for value in islice(cycle(inputs), 16):
                start = time.perf_counter()
                function(value)
                mine.append(time.perf_counter() - start)
    return [float(np.median(mine)) for mine in times]


def k2dnmf(*arguments: object) -> tuple[float, float]:
    """Run the command line; return its seconds, start-up included, and its peak megabytes."""
    command = [sys.executable, "-m", "k2dnmf_ros", *map(str, arguments)]
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):
                peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.005)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, peak
