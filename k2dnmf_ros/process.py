"""Process-wide tuning, done by each executable before numpy or OpenCV loads."""

import ctypes
import os
from contextlib import suppress
from pathlib import Path

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


def tune_process() -> None:
    """Use one thread for arithmetic, and keep frame-sized buffers on the heap.

    The matrices are too small to gain from threads, whose idle spinning takes whole cores.
    By default glibc returns each freed frame to the kernel and faults the next one back in,
    which costs more than detecting does.
    """
    for pool in ("OPENBLAS", "OMP", "MKL", "BLIS"):
        os.environ[f"{pool}_NUM_THREADS"] = "1"
    # Damaged frames are reported by us, once, and not by the codecs on every frame.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if os.name == "posix" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)
    # Whoever needs OpenCV reports its absence.
    with suppress(ModuleNotFoundError):
        import cv2

        # apt's build runs on TBB, which no environment variable reaches.
        cv2.setNumThreads(1)


def has_reference_blas(maps: Path = Path("/proc/self/maps")) -> bool:
    """Whether this process has loaded the unoptimised BLAS that apt's numpy gets by default."""
    return maps.exists() and b"/blas/libblas.so" in maps.read_bytes()
