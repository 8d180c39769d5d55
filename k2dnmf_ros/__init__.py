"""Onboard underwater target detection with kernel two-dimensional NMF."""

from typing import TYPE_CHECKING, Any

from k2dnmf_ros.errors import K2dnmfError

if TYPE_CHECKING:
    from k2dnmf_ros.model.model import Model

__all__ = ["K2dnmfError", "Model"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Imported on first use: the executables must limit BLAS threads before numpy loads.
    if name == "Model":
        from k2dnmf_ros.model.model import Model

        return Model
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
