"""What the plots have in common."""

import io

from matplotlib.figure import Figure

BLUE, RED, GREEN, GREY = "#1f66b3", "#d1321f", "#2b9348", "#777777"


def png(figure: Figure) -> bytes:
    """Render a figure."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110, pil_kwargs={"compress_level": 2})
    return buffer.getvalue()
