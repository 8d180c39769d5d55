"""A tree of values as one .npz with no pickle: arrays under dotted names, the rest as JSON."""

import io
import json
import math
import zipfile
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from k2dnmf_ros.arrays import Array

_HEADER = "header"
_VERSION = "format_version"
_T = TypeVar("_T")


def pack(tree: dict[str, Any], version: int) -> bytes:
    """Serialise nested dictionaries and lists. In the header, each array is its own name."""
    arrays: dict[str, Any] = {}

    def to_json(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name] = value
            return name
        if isinstance(value, dict):
            return {key: to_json(item, _join(name, key)) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [to_json(item, _join(name, index)) for index, item in enumerate(value)]
        return value

    header = json.dumps(to_json(tree, ""), allow_nan=False).encode()
    arrays |= {_VERSION: np.array(version), _HEADER: np.frombuffer(header, np.uint8)}
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def require(condition: object, problem: str) -> None:
    """Refuse a file whose contents do not fit together."""
    if not condition:
        raise ValueError(problem)


class Archive:
    """Reads what `pack` wrote. Damage surfaces as whatever the zip, npy and JSON parsers raise."""

    def __init__(self, content: bytes, largest: int) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        unpacked = sum(member.file_size for member in self._zip.infolist())
        require(unpacked <= largest, f"it unpacks to over {largest // 10**6} MB")
        self.version = int(self.array(_VERSION))

    def root(self) -> "Entry":
        """Return the whole header."""
        return Entry(self, json.loads(self.array(_HEADER).tobytes()), "")

    def array(self, name: str) -> Array:
        """Load an array of finite numbers, checking its claimed size before it is allocated."""
        content = io.BytesIO(self._zip.read(f"{name}.npy"))
        np.lib.format.read_magic(content)
        shape, _, dtype = np.lib.format.read_array_header_1_0(content)
        fits = math.prod(shape) * dtype.itemsize <= len(content.getbuffer())
        require(fits, f"{name} claims a size of {shape}, which the file does not hold")
        content.seek(0)
        array: Array = np.load(content, allow_pickle=False)
        is_numbers = array.dtype.kind in "iuf" and np.isfinite(array).all()
        require(is_numbers, f"{name} holds something other than finite numbers")
        return array


class Entry:
    """A place in the header. Each way to read it checks what it finds."""

    def __init__(self, archive: Archive, value: Any, name: str) -> None:
        self._archive, self._value, self._name = archive, value, name

    def __getitem__(self, key: str) -> "Entry":
        return Entry(self._archive, self.of(dict)[key], _join(self._name, key))

    def __iter__(self) -> Iterator["Entry"]:
        for index, value in enumerate(self.of(list)):
            yield Entry(self._archive, value, _join(self._name, index))

    def __bool__(self) -> bool:
        return self._value is not None

    def of(self, kind: type[_T]) -> _T:
        """Return a value of exactly this JSON type."""
        self._expect(type(self._value) is kind)
        value: _T = self._value
        return value

    def number(self, low: float = -1e30, high: float = 1e30) -> float:
        """Return a number within limits."""
        self._expect(type(self._value) in (int, float) and low <= self._value <= high)
        return float(self._value)

    def positive(self) -> float:
        """Return a number that can be divided by."""
        return self.number(1e-30)

    def whole(self, low: int = 0, high: int = 2**53) -> int:
        """Return an integer within limits."""
        self._expect(low <= self.of(int) <= high)
        return self.of(int)

    def size(self, largest: int) -> tuple[int, int]:
        """Return a width and a height."""
        width, height = (side.whole(1, largest) for side in self)
        return width, height

    def array(self, *shape: int | None, dtype: type = np.float32) -> Array:
        """Load the array of this name. None in its shape stands for any length but zero."""
        array = self._archive.array(self._name)
        lengths_fit = array.ndim == len(shape) and all(
            length > 0 if wanted is None else length == wanted
            for length, wanted in zip(array.shape, shape, strict=True)
        )
        require(
            lengths_fit and array.dtype == dtype,
            f"{self._name} is {array.dtype} {array.shape} where {dtype.__name__} {shape} belongs",
        )
        return array

    def _expect(self, condition: bool) -> None:
        require(condition, f"{self._name} cannot be {self._value!r}")


def _join(parent: str, key: object) -> str:
    return f"{parent}.{key}" if parent else str(key)
