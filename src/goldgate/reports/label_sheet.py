"""The sheet on which people label answers: written blind, and read back as labels."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from goldgate.analysis.labelling import BlindAnswer
from goldgate.judge.verdict_tables import PASS_OR_FAIL, class_of
from goldgate.phrasing import quote
from goldgate.reading.entries import Problems
from goldgate.reading.rows import name_of, read_rows
from goldgate.records.labels import LABEL_SCHEMA, AnswerKey, Label, LabelSource
from goldgate.records.responses import as_text
from goldgate.reports.spreadsheet import csv_lines, restore_cell

_COLUMNS = ("case", "rubric", "input", "passages", "answer", "label", "note", "key")
_KEY = re.compile(r"([0-9a-f]{16})-([0-9a-f]{16})-([0-9a-f]{16})")


def sheet_rows(answers: Iterable[BlindAnswer]) -> Iterator[dict[str, str]]:
    for answer in answers:
        shown = (answer.case_id, answer.rubric, answer.input, answer.passages, answer.answer)
        yield dict(zip(_COLUMNS, (*shown, "", "", str(answer.key)), strict=True))


def sheet_lines(answers: Iterable[BlindAnswer]) -> Iterator[str]:
    return csv_lines(_COLUMNS, (list(row.values()) for row in sheet_rows(answers)))


def read_sheet(file: str, by: str, source: LabelSource, now: datetime) -> tuple[list[Label], int]:
    """The sheet's labels, and how many rows were left blank. One bad row refuses the whole sheet."""
    problems = Problems(name_of(file))
    labels: dict[AnswerKey, Label] = {}
    blank = 0
    for line, values in read_rows(file):
        key = _KEY.fullmatch(as_text(values.get("key")).strip())
        word = class_of(values.get("label"))
        if key is None:
            problems.add(line, 'the "key" cell is missing or changed. Keep it as `labels export` wrote it.')
        elif word is None:
            blank += 1
        elif word not in PASS_OR_FAIL:
            problems.add(line, f"the label {quote(values['label'])} is not pass or fail. Mend or clear it.")
        else:
            label = Label(
                schema=LABEL_SCHEMA,
                prompt_hash=key[1],
                answer_hash=key[2],
                rubric_hash=key[3],
                passed=PASS_OR_FAIL[word] == "pass",
                by=by,
                source=source,
                labelled_at=now,
                note=restore_cell(as_text(values.get("note"))).strip() or None,
            )
            if labels.setdefault(label.key, label).passed != label.passed:
                problems.add(line, "an earlier row gives this answer the opposite label. Keep one of them.")
    problems.raise_if_any()
    return list(labels.values()), blank
