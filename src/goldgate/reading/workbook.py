"""Excel workbooks. A cell is read as the text that it shows, except that a number is never rounded."""

import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

import openpyxl

from goldgate.errors import LoadError, Problem
from goldgate.limits import MAX_DOCUMENT_BYTES, MIB
from goldgate.phrasing import listed, quote
from goldgate.reading.entries import Contents
from goldgate.reading.tables import HEADER_WITHIN, Line, columns_of, find_header, key_columns, table_rows

Sheet = list[Line | Problem]

_NO_VALUE = "is a formula with no saved value. Open the workbook in a spreadsheet program and save it."


def read_workbook(file: BinaryIO, name: str, sheet_name: str) -> Contents:
    """Reads the sheet called `sheet_name`, or else the only one that holds a table."""
    try:
        sheets = _visible_sheets(file, name)
    except LoadError:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile and the XML parser raise.
        message = f"is not a readable .xlsx workbook ({error}). Save it again as .xlsx or CSV."
        raise LoadError([Problem(name, None, message)]) from error
    found = {title: header for title, lines in sheets.items() if (header := _header(lines))}
    titles = (
        [title for title in found if title.strip().lower() == sheet_name]
        or [title for title in found if key_columns(found[title].cells) > 1]
        or [title for title in found if key_columns(found[title].cells)]
        or list(found)
    )
    if len(titles) > 1:
        message = f'has several sheets with a table: {listed(titles)}. Name the one to read "{sheet_name}".'
        raise LoadError([Problem(name, None, message)])
    if not titles:
        return Contents(iter(()))
    lines, header = sheets[titles[0]], found[titles[0]]
    width = max(len(line.cells) for line in lines if isinstance(line, Line))
    padded = Line(header.number, [*header.cells, *[""] * (width - len(header.cells))])
    below = (line for line in lines if isinstance(line, Problem) or line.cells != header.cells)
    return Contents(table_rows(below, padded, name), True, ".", columns_of(header, name))


def _header(lines: Sheet) -> Line | None:
    return find_header([line for line in islice(lines, HEADER_WITHIN) if isinstance(line, Line)])


def _visible_sheets(file: BinaryIO, name: str) -> dict[str, Sheet]:
    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_DOCUMENT_BYTES:
        message = f"unpacks to more than the limit of {MAX_DOCUMENT_BYTES // MIB} MiB. Save it as CSV."
        raise LoadError([Problem(name, None, message)])
    with warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it would drop on saving, and nothing is saved here.
        warnings.simplefilter("ignore")
        # One reading gives saved values and the other formulas. Only both show a formula with no value.
        values = openpyxl.load_workbook(file, read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(file, read_only=True)
        return {
            sheet.title: _lines(sheet, formulas[sheet.title], name)
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        }


def _lines(values: Any, formulas: Any, name: str) -> Sheet:
    # Some programs write a wrong size for the sheet, which would cut rows off.
    values.reset_dimensions()
    formulas.reset_dimensions()
    lines: Sheet = []
    for number, (row, written) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        problems = [
            Problem(name, number, f"cell {source.coordinate} {fault}")
            for cell, source in zip(row, written, strict=True)
            if (fault := _fault(cell, source))
        ]
        cells = [_shown(cell.value, cell.number_format or "") for cell in row]
        while cells and not cells[-1].strip():
            cells.pop()
        lines += problems or ([Line(number, cells)] if cells else [])
    return lines


def _fault(cell: Any, source: Any) -> str | None:
    if cell.data_type == "e":
        return f"holds the spreadsheet error {quote(cell.value)}."
    is_uncomputed = source.data_type == "f" and cell.value is None and cell.data_type != "str"
    return _NO_VALUE if is_uncomputed else None


def _shown(value: Any, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _shown_number(value, re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", number_format).partition(";")[0])
    if isinstance(value, date | time | timedelta):
        return _shown_time(value, number_format.lower())
    # Excel stores control characters, such as a return, as _x000D_.
    text = re.sub(r"_x00([01][0-9A-F])_", lambda code: chr(int(code[1], 16)), str(value))
    return text.replace("\r\n", "\n") if "\n" in text else text.strip()


def _shown_number(value: float, number_format: str) -> str:
    # Spreadsheets keep 15 digits: beyond them lies only the noise of 0.1 + 0.2.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    is_percent = "%" in number_format
    whole, _, fraction = f"{abs(number.scaleb(2) if is_percent else number):f}".partition(".")
    if "E" not in number_format.upper().replace("GENERAL", ""):
        before, _, after = number_format.partition(".")
        whole, fraction = whole.zfill(before.count("0")), fraction.ljust(after.count("0"), "0")
    return f"{'-' * (number < 0)}{whole}{'.' * bool(fraction)}{fraction}{'%' * is_percent}"


def _shown_time(value: date | time | timedelta, number_format: str) -> str:
    """In ISO form, since how a date is shown depends on the computer that opens the file."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (
            f":{seconds:02}" if seconds or "s" in number_format else ""
        )
    if not isinstance(value, datetime | time):
        return value.isoformat()
    if isinstance(value, datetime) and value.time() == time() and "h" not in number_format:
        return value.date().isoformat()
    return value.isoformat(timespec="seconds" if value.second or "s" in number_format else "minutes").replace(
        "T", " "
    )
