"""What Linux knows of a running process."""

from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """Return the time that all its threads have run, to the nanosecond."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def peak_megabytes(pid: int) -> float:
    """Return the most memory that it has had resident."""
    return _megabytes(pid, "VmHWM")


def own_megabytes(pid: int) -> float:
    """Return its memory without the libraries' pages, which the kernel drops whenever it likes."""
    return _megabytes(pid, "RssAnon", "RssShmem", "VmSwap")


def _megabytes(pid: int, *fields: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(fields)) * 1024 / 1e6
