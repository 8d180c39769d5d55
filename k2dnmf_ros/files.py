"""Writing a file whole or not at all."""

import os
import secrets
from pathlib import Path


def scratch_beside(path: Path) -> Path:
    """Name a hidden file that can be renamed to `path` in one step."""
    return path.with_name(f".{secrets.token_hex(6)}.part{path.suffix[:16]}")


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that an interrupt or a full disk leaves the old file."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_beside(path)
    try:
        with scratch.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)
