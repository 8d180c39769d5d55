"""The array type that passes between the parts. Docstrings give shapes and element types."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
