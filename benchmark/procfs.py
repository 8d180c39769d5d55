"""What Linux knows of a running process."""

from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """Return the time that all its threads have run, to the nanosecond."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """Return its resident memory, or with "VmHWM" its peak."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6
