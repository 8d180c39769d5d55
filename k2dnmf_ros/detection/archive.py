"""Nested dataclasses as one .npz with no pickle: arrays under dotted names, the rest as JSON."""

import io
import json
import math
import types
import typing
import zipfile
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from k2dnmf_ros.arrays import Array

_HEADER = "header"
_VERSION = "format_version"


def pack(value: Any, version: int) -> bytes:
    """Serialise a dataclass."""
    arrays: dict[str, Any] = {}
    header = json.dumps(_to_json(value, "", arrays), allow_nan=False).encode()
    arrays |= {_VERSION: np.array(version), _HEADER: np.frombuffer(header, np.uint8)}
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


class Archive:
    """Reads what `pack` wrote. Damage surfaces as whatever the zip, npy and JSON parsers raise."""

    def __init__(self, content: bytes, largest: int) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in self._zip.infolist()) > largest:
            raise ValueError(f"it unpacks to over {largest // 10**6} MB")
        self.version = int(self._array(_VERSION))

    def unpack(self, kind: Any) -> Any:
        """Rebuild a dataclass, checking every value against its annotation."""
        return self._from_json(kind, json.loads(self._array(_HEADER).tobytes()), "")

    def _array(self, name: str) -> Array:
        content = io.BytesIO(self._zip.read(f"{name}.npy"))
        np.lib.format.read_magic(content)
        shape, _, dtype = np.lib.format.read_array_header_1_0(content)
        if math.prod(shape) * dtype.itemsize > len(content.getbuffer()):
            raise ValueError(f"{name} claims a size of {shape}, which the file does not hold")
        content.seek(0)
        array: Array = np.load(content, allow_pickle=False)
        if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
            raise ValueError(f"{name} holds something other than finite numbers")
        return array

    def _from_json(self, kind: Any, value: Any, name: str) -> Any:
        origin, members = typing.get_origin(kind), typing.get_args(kind)
        if kind == Array:
            return self._array(name)
        if origin in (types.UnionType, typing.Union):
            return None if value is None else self._from_json(members[0], value, name)
        if origin is tuple:
            kinds = members[:1] * len(value) if members[-1] is ... else members
            return tuple(self._from_json(*pair, name) for pair in zip(kinds, value, strict=True))
        if isinstance(kind, type) and is_dataclass(kind):
            return kind(
                **{
                    each.name: self._from_json(each.type, value[each.name], _join(name, each.name))
                    for each in fields(kind)
                }
            )
        if kind is float and type(value) in (int, float) and math.isfinite(value):
            return float(value)
        if kind is not float and type(value) is (origin or kind):
            return value
        raise ValueError(f"{name} cannot be {value!r}")


def _to_json(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[name] = value
        return name
    if is_dataclass(value):
        return {
            each.name: _to_json(getattr(value, each.name), _join(name, each.name), arrays)
            for each in fields(value)
        }
    if isinstance(value, tuple):
        return [_to_json(item, name, arrays) for item in value]
    return value


def _join(parent: str, name: str) -> str:
    return f"{parent}.{name}" if parent else name
