"""Records from Parquet, a few at a time, with the values that JSON would have given."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import IO, Any

from ..errors import InputError
from ..extras import require
from .rows import Row
from .table_files import distinct_names

_BATCH_ROWS = 256
_BUFFER_BYTES = 1 << 20


def read_parquet(file: IO[bytes]) -> Iterator[Row]:
    """The rows, numbered from 1."""
    require("parquet", "reading Parquet")
    import pyarrow
    from pyarrow import parquet

    number = 0
    try:
        # Without a buffer size a whole row group is read at once, and that is often the whole file.
        table = parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        names = distinct_names(table.schema_arrow.names)
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            for values in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield Row(number, dict(zip(names, values, strict=True)))
    except MemoryError:
        raise  # Arrow's is an ArrowException too.
    except (pyarrow.ArrowException, UnicodeDecodeError) as error:
        raise InputError(f"damaged or cut short ({error})") from error


def _values(column: Any) -> list[Any]:
    import pyarrow
    from pyarrow import types

    def is_short_float(kind: Any) -> bool:
        return bool(types.is_float32(kind) or types.is_float16(kind))

    # Python has no nanoseconds, and would widen a 32-bit 0.1 to 0.10000000149. Arrow's text for each is exact.
    as_text = _retyped(
        column.type, lambda kind: pyarrow.string() if types.is_temporal(kind) or is_short_float(kind) else kind
    )
    wanted = _retyped(
        column.type,
        lambda kind: (
            pyarrow.float64() if is_short_float(kind) else pyarrow.string() if types.is_temporal(kind) else kind
        ),
    )
    if as_text != column.type:
        column = column.cast(as_text).cast(wanted)
    return [_plain(value) for value in column.to_pylist()]


def _retyped(kind: Any, change: Callable[[Any], Any]) -> Any:
    import pyarrow

    if pyarrow.types.is_struct(kind):
        return pyarrow.struct([each.with_type(_retyped(each.type, change)) for each in kind])
    if pyarrow.types.is_map(kind):
        return pyarrow.map_(_retyped(kind.key_type, change), _retyped(kind.item_type, change))
    if isinstance(kind, pyarrow.ListType | pyarrow.LargeListType | pyarrow.FixedSizeListType):
        return pyarrow.large_list(inner) if (inner := _retyped(kind.value_type, change)) != kind.value_type else kind
    return change(kind)


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int() | Decimal():
            return value
        case float():
            # pandas writes a missing number as NaN.
            return Decimal(repr(value)) if math.isfinite(value) else None if math.isnan(value) else value
        case dict():
            return {name: _plain(member) for name, member in value.items()}
        case [tuple(), *_]:
            return {str(_plain(key)): _plain(member) for key, member in value}
        case list():
            return list(map(_plain, value))
        case bytes():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return f"({len(value):,} bytes that are not text)"
    return str(value)
