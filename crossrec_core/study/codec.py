"""Values as JSON, with their arrays as `.npy` members of a zip. Nothing is pickled.

Every JSON object is a tag with its content, such as `{"tuple": [1, 2]}`. Logs and settings of every format version are
written in these tags, so a tag may be added but never changed.
"""

import dataclasses
import json
import math
from collections.abc import Callable, Mapping
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.work.store import STORABLE


def write(archive: ZipFile, name: str, value: Any) -> None:
    """Add `name.json`, and the arrays in a folder `name`."""
    members: dict[int, tuple[str, np.ndarray]] = {}  # holding each array keeps its id from being reused

    def array(values: np.ndarray) -> str:
        if id(values) not in members:
            members[id(values)] = f"{name}/{len(members)}.npy", values
            with archive.open(members[id(values)][0], "w", force_zip64=True) as member:
                np.lib.format.write_array(member, values, allow_pickle=False)
        return members[id(values)][0]

    archive.writestr(f"{name}.json", json.dumps(_encode(value, array), allow_nan=False))


def _encode(value: Any, array: Callable[[np.ndarray], str]) -> Any:
    def each(*parts: Any) -> list[Any]:
        return [part if type(part) is str else _encode(part, array) for part in parts]

    def column(values: pd.Series | pd.Index) -> Any:
        if isinstance(values.dtype, pd.CategoricalDtype):
            coded = pd.Categorical(values)
            return {"categorical": each(coded.codes, coded.categories, coded.ordered)}
        if isinstance(values.dtype, np.dtype) and values.dtype != object:
            return {"array": array(values.to_numpy())}
        return {"column": [str(values.dtype), each(*values.to_numpy(object, na_value=None))]}

    match value:
        case np.str_():
            return str(value)
        case np.generic():
            return {"scalar": [value.dtype.str, value.tobytes().hex()]}
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case pd.Timestamp():
            return {"time": value.isoformat()}
        case list():
            return each(*value)
        case tuple():
            return {"tuple": each(*value)}
        case Mapping():
            return {"dict": [each(*pair) for pair in value.items()]}
        case np.ndarray():
            return {"objects": each(value.shape, *value.flat)} if value.dtype == object else {"array": array(value)}
        case csr_array():
            return {"csr": each((value.data, value.indices, value.indptr), value.shape)}
        case pd.RangeIndex():
            return {"range": each(value.start, value.stop, value.step, value.name)}
        case pd.Index():
            levels = [column(value.get_level_values(level)) for level in range(value.nlevels)]
            return {"index": [levels, each(*value.names)]}
        case pd.DataFrame():
            return {"frame": [[column(cells) for _, cells in value.items()], *each(value.index, value.columns)]}
    if not dataclasses.is_dataclass(value) or STORABLE.get(type(value).__name__) is not type(value):
        raise TypeError(f"A {type(value).__name__} cannot be saved: see `storable`.")
    fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}
    return {"object": each(type(value).__name__, fields)}


def read(archive: ZipFile, name: str) -> Any:
    arrays: dict[str, np.ndarray] = {}

    def untag(tagged: dict[str, Any]) -> Any:
        ((tag, content),) = tagged.items()
        if tag != "array":
            return _DECODERS[tag](content)
        if content not in arrays:
            with archive.open(content) as member:
                arrays[content] = np.lib.format.read_array(member, allow_pickle=False)
        return arrays[content]

    return json.loads(archive.read(f"{name}.json"), object_hook=untag)


def _csr(parts: tuple[np.ndarray, ...], shape: tuple[int, int]) -> csr_array:
    matrix = csr_array(parts, shape)
    matrix.check_format(full_check=True)  # SciPy's compiled code trusts these positions
    if (np.diff(matrix.indptr) < 0).any():
        raise ValueError("the rows of a matrix are out of order")
    return matrix


def _index(levels: list[Any], names: list[Any]) -> pd.Index:
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays(levels, names=names)
    return pd.Index(levels[0], levels[0].dtype, name=names[0], tupleize_cols=False)


def _frame(cells: list[Any], index: pd.Index, columns: pd.Index) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(cells)), pd.RangeIndex(len(index)), copy=False)
    return frame.set_axis(index).set_axis(columns, axis=1)


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "time": pd.Timestamp,
    "tuple": tuple,
    "dict": dict,
    "scalar": lambda content: np.frombuffer(bytes.fromhex(content[1]), content[0])[0],
    "objects": lambda content: np.fromiter(content[1:], object).reshape(content[0]),
    "csr": lambda content: _csr(*content),
    "categorical": lambda content: pd.Categorical.from_codes(*content),
    "column": lambda content: pd.Series(content[1], dtype=content[0]),
    "range": lambda content: pd.RangeIndex(*content[:3], name=content[3]),
    "index": lambda content: _index(*content),
    "frame": lambda content: _frame(*content),
    "object": lambda content: STORABLE[content[0]](**content[1]),
}
