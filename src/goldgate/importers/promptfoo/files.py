"""Reads a project's YAML, JSON and CSV as promptfoo does, and finds the files that they name."""

import csv
import glob
import io
import json
import re
from pathlib import Path
from typing import Any, ClassVar, TypeVar
from urllib.parse import unquote

import yaml

from goldgate.decoding import read_text
from goldgate.errors import InputError, LoadError, Problem
from goldgate.importers.conversion import NotCarriedError
from goldgate.limits import MAX_LINE_BYTES
from goldgate.phrasing import quote
from goldgate.targets.answers import to_json

FILE = "file://"
DATA_SUFFIXES = (".yaml", ".yml", ".json")

T = TypeVar("T")

_MAX_VALUES = 5_000_000
# A quoted cell, and the spaces after it that the csv module would refuse.
_PADDED_CELL = r'((?<![^,\r\n]) *"(?:[^"]|"")*+")[ \t]*(?![^,\r\n])'
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+|0x[0-9a-fA-F]+|0o[0-7]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    """YAML 1.2, in which no, on and 12:30 are text and 010 is ten."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{form})$")) for tag, form in _SCALARS.items()]
    }
    _in_plain_text = False

    def scan_plain(self) -> Any:
        self._in_plain_text = True
        token = super().scan_plain()
        self._in_plain_text = False
        return token

    def peek(self, index: int = 0) -> str:
        """PyYAML would end the text of `{q: Why?}` at the question mark, so it is shown a letter."""
        character: str = super().peek(index)
        return "x" if character == "?" and self._in_plain_text else character


def _integer(loader: _Loader, node: yaml.ScalarNode) -> int:
    return int(node.value, 0 if node.value.startswith(("0x", "0o")) else 10)


_Loader.add_constructor("tag:yaml.org,2002:int", _integer)


def parse_data(text: str, name: str) -> Any:
    try:
        try:
            data = json.loads(text)
        except ValueError:
            data = yaml.load(text, _Loader)
        _refuse_explosion(data, name)
        return to_json(data)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise LoadError([Problem(name, line, f"is not valid YAML or JSON: {error.problem}.")]) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{name}: is not valid YAML or JSON: {error}.") from error


def read_data(path: Path) -> Any:
    return parse_data(read_text(path), str(path))


def read_with_references(path: Path, within: tuple[str, ...] = ()) -> Any:
    """With each `$ref` replaced by what it points to."""
    document = read_data(path)
    return _resolved(document, document, path, within)


def read_csv_rows(path: Path, *, trim: bool = False) -> list[tuple[int, dict[str, str]]]:
    """With each row's line. Unlike a suite's cells, these keep their spaces and may be empty."""
    csv.field_size_limit(MAX_LINE_BYTES)
    text = re.sub(_PADDED_CELL, r"\1", read_text(path))
    reader = csv.reader(io.StringIO(text, newline=""), strict=True, skipinitialspace=trim)
    try:
        rows = [(reader.line_num, cells) for cells in reader if ",".join(cells).strip()]
    except csv.Error as error:
        raise LoadError([Problem(str(path), reader.line_num, f"is not valid CSV: {error}.")]) from error
    header = [name.strip() for name in rows[0][1]] if rows else []
    if len(header) == 1 and re.search(r"[;\t]", header[0]):
        raise LoadError([Problem(str(path), 1, "is not separated by commas. Save it with commas.")])
    for line, cells in rows:
        if len(cells) != len(header):
            message = f"has {len(cells)} cells under {len(header)} headers. Quote cells that hold commas."
            raise LoadError([Problem(str(path), line, message)])
    return [(line, dict(zip(header, cells, strict=True))) for line, cells in rows[1:]]


def shaped(value: Any, shape: type[T], place: str) -> T:
    """`value`, or an empty one for null."""
    if value is None:
        return shape()
    if not isinstance(value, shape):
        wanted = {"dict": "a mapping", "list": "a list", "str": "text"}[shape.__name__]
        raise InputError(f"{place}: must be {wanted}. Correct it, and check it with `promptfoo validate`.")
    return value


def as_list(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def is_file_reference(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(FILE)


def matching_files(reference: str, folder: Path) -> list[Path]:
    """The one file named, or those that a glob matches."""
    name = reference.removeprefix(FILE)
    if "://" in name or "{{" in name:
        raise NotCarriedError(f"{quote(name.partition('?')[0])} is not a local file")
    names = [name] if (folder / name).is_file() else glob.glob(name, root_dir=folder, recursive=True)
    paths = [folder / found for found in sorted(names) if (folder / found).is_file()]
    if not paths:
        raise InputError(f"{folder / name}: no such file. Correct the path in the promptfoo project.")
    return paths


def split_function(reference: str) -> tuple[str, str | None]:
    """file.py:function as its two parts."""
    found = re.fullmatch(r"(.+\.(?:py|rb|[cm]?[jt]s)):([\w.]+)", reference.removeprefix(FILE))
    return (found[1], found[2]) if found else (reference.removeprefix(FILE), None)


def is_script(reference: str) -> bool:
    return bool(re.search(r"\.(py|rb|sh|[cm]?[jt]s)$", split_function(reference)[0]))


def with_files_loaded(value: Any, folder: Path) -> Any:
    """Each file:// inside `value` replaced by the file's data or text."""
    if isinstance(value, dict):
        return {key: with_files_loaded(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [with_files_loaded(item, folder) for item in value]
    if not is_file_reference(value):
        return value
    if is_script(value):
        raise NotCarriedError(f"{quote(value)} is a script, and an import runs none")
    paths = matching_files(value, folder)
    loaded = [read_data(path) if path.suffix.lower() in DATA_SUFFIXES else read_text(path) for path in paths]
    return [item for data in loaded for item in as_list(data)] if "*" in value else loaded[0]


def _resolved(value: Any, document: Any, path: Path, within: tuple[str, ...]) -> Any:
    if isinstance(value, list):
        return [_resolved(item, document, path, within) for item in value]
    if not isinstance(value, dict):
        return value
    reference = value.get("$ref")
    fields = {key: _resolved(item, document, path, within) for key, item in value.items()}
    # A schema's references to its own definitions are for its validator.
    if not isinstance(reference, str) or reference.startswith(("#/$defs/", "#/definitions/")):
        return fields
    name, _, pointer = reference.partition("#")
    if "://" in name.removeprefix(FILE):
        raise InputError(f"{path}: the $ref {quote(reference)} is not fetched. Save it as a local file.")
    source = path.parent / name.removeprefix(FILE) if name else path
    identity = f"{source.resolve()}#{pointer}"
    if identity in within:
        raise InputError(f"{path}: the $ref {quote(reference)} refers to itself.")
    found = root = read_data(source) if name else document
    for step in pointer.split("/")[1:]:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        try:
            found = found[int(key) if isinstance(found, list) else key]
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{path}: the $ref {quote(reference)} leads nowhere.") from None
    found = _resolved(found, root, source, (*within, identity))
    del fields["$ref"]
    return found | fields if isinstance(found, dict) else found


def _refuse_explosion(data: Any, name: str) -> None:
    """A few lines of aliases can stand for more values than memory holds."""
    waiting, count = [data], 0
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            count += len(value)
            waiting += value.values() if isinstance(value, dict) else value
        if count > _MAX_VALUES:
            raise InputError(
                f"{name}: stands for over {_MAX_VALUES:,} values. Split it, or mend its aliases."
            )
