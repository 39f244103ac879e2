"""What a file's name says about its format."""

import os

from ..errors import UsageError

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
JSON_LINES = (".jsonl", ".ndjson")
JSON = (".json", *JSON_LINES)
TABLES = (".csv", ".tsv")

# Any other ending, such as the .1 of gpt-4.1, promises nothing.
_FORMATS = {
    *JSON,
    *TABLES,
    *(".parquet", ".pq", ".arrow", ".feather", ".avro", ".orc", ".h5", ".hdf5", ".db", ".sqlite", ".sqlite3"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".ipynb", ".py"),
    *(".html", ".htm", ".xml", ".md", ".rst", ".tex", ".pdf", ".svg", ".png", ".jpg", ".jpeg"),
    *(".yaml", ".yml", ".toml", ".ini", ".eval", ".pkl", ".pickle", ".npy", ".npz", ".pt", ".safetensors"),
    *COMPRESSIONS,
    *(".zip", ".tar", ".tgz", ".7z", ".rar", ".lz4", ".lzma", ".br", ".gzip", ".bzip2", ".zstd"),
}


def compression_of(path: str) -> str:
    """The ending that asks for compression, or the empty string."""
    return next(filter(path.lower().endswith, COMPRESSIONS), "")


def format_suffix(path: str) -> str:
    """The extension that names the format.

    >>> format_suffix("Run.CSV.gz")
    '.csv'
    """
    return os.path.splitext(path.lower().removesuffix(compression_of(path)))[1]


def bare_name(path: str) -> str:
    """The path without the extensions that name formats.

    >>> bare_name("runs/gpt-4.1.jsonl.gz")
    'runs/gpt-4.1'
    """
    stem, suffix = os.path.splitext(path)
    return bare_name(stem) if suffix.lower() in (*_FORMATS, ".txt", ".log") else path


def check_extension(path: str, written: str, *fitting: str) -> None:
    """Raises `UsageError` if the name promises another format. `written` is as in "audits are written as CSV"."""
    if (suffix := format_suffix(path)) in _FORMATS and suffix not in fitting:
        raise UsageError(f"{written}, so {path} would be misnamed; end it in {fitting[0]}")


def check_audit_extension(path: str) -> None:
    check_extension(path, "audits are written as JSON Lines", *JSON_LINES)
