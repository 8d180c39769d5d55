"""Onboard underwater target detection with kernel two-dimensional NMF."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from k2dnmf_ros.errors import K2dnmfError

if TYPE_CHECKING:
    from k2dnmf_ros.api.evaluation import evaluate
    from k2dnmf_ros.api.training import train
    from k2dnmf_ros.model.model import Model

__all__ = ["K2dnmfError", "Model", "evaluate", "train"]
__version__ = "0.1.0"

_HOMES = {"Model": "model.model", "evaluate": "api.evaluation", "train": "api.training"}


def __getattr__(name: str) -> Any:
    # Imported on first use: the executables must limit BLAS threads before numpy loads.
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
