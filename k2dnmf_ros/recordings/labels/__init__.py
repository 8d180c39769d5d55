"""What the footage shows, from a labels file, the command line or a YOLO dataset."""

from k2dnmf_ros.recordings.labels.rows import BACKGROUND, IGNORE, TARGET

__all__ = ["BACKGROUND", "IGNORE", "TARGET"]
