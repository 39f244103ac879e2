"""Records that a Python caller holds, read as a file's would be."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, Self

from ...verifier import Audit
from .exact_json import MAX_NESTING
from .rows import BadRow, Row


class Held(str):
    """Stands wherever a path may. Its text is the name that messages give, such as `<records>`."""

    records: Iterable[Any]
    sources: Mapping[str, os.stat_result]
    """The files that they came from, which no output may replace."""

    def __new__(cls, name: str, records: Iterable[Any], sources: Mapping[str, os.stat_result] | None = None) -> Self:
        held = super().__new__(cls, name)
        held.records, held.sources = records, sources or {}
        return held

    def rows(self) -> Iterator[Row | BadRow]:
        for number, record in enumerate(self.records, 1):
            if not isinstance(record, Mapping | Audit):
                yield BadRow(number, repr(record)[:200], 'a record must be a dict, such as {"response": "..."}')
                continue
            try:
                yield Row(number, _as_json(record.to_dict() if isinstance(record, Audit) else record, MAX_NESTING))
            except RecursionError:
                yield BadRow(number, "", f"nested more than {MAX_NESTING} deep")


def records_of(source: Any) -> Iterable[Any]:
    """The rows of a table, without importing its library. Raises `TypeError` on what holds no records."""
    library = type(source).__module__.partition(".")[0]
    if library == "pandas" and hasattr(source, "columns"):
        is_named = any(name is not None and name not in source.columns for name in source.index.names)
        table = source.reset_index() if is_named else source
        # A column of objects keeps pandas's own marks for a missing value, and 32-bit floats keep their digits.
        short = {name: str for name, kind in table.dtypes.items() if str(kind).lower() in ("float16", "float32")}
        shown = table.astype(short).astype(dict.fromkeys(short, float)) if short else table
        return list(shown.astype(object).where(table.notna(), None).to_dict("records"))
    if library == "polars":
        return list(source.iter_rows(named=True))
    if library == "pyarrow":
        return list(source.to_pylist())
    if library == "datasets":
        if isinstance(source, Mapping):
            raise TypeError(f"this data set has splits; choose one of {', '.join(map(str, source))}")
        rows: Iterable[Any] = source.with_format(None)
        return rows
    if isinstance(source, Mapping | Audit):
        return [source]
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise TypeError(f"records are dicts, a table, a data set or a path, not {type(source).__name__}")
    return source


def _as_json(value: Any, depth: int) -> Any:
    """With the types that reading the same record from a file would give."""
    if not depth:
        raise RecursionError
    if hasattr(value, "tolist"):  # NumPy and PyTorch.
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): _as_json(member, depth - 1) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(member, depth - 1) for member in value]
    if isinstance(value, float):
        return Decimal(repr(value)) if math.isfinite(value) else None if math.isnan(value) else value
    if hasattr(value, "model_dump"):  # A reply of the OpenAI client.
        return _as_json(value.model_dump(), depth - 1)
    if isinstance(value, int) and value.bit_length() > 2000:
        return Decimal(value)
    return value if isinstance(value, int | Decimal | None) else str(value)
