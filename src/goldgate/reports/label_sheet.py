"""What a labeller is shown, which is never a verdict, and the sheet that is read back as labels."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

from goldgate.analysis.labelling import BlindAnswer
from goldgate.errors import InconclusiveError, InputError
from goldgate.judge.verdict_tables import PASS_OR_FAIL, class_of
from goldgate.phrasing import counted, quote
from goldgate.reading.entries import Problems
from goldgate.reading.rows import FORMATS, name_of, read_rows
from goldgate.records.hub import MAX_NAME
from goldgate.records.labels import LABEL_SCHEMA, AnswerKey, Label, LabelSource
from goldgate.records.responses import as_text
from goldgate.reports.spreadsheet import csv_lines, restore_cell

_COLUMNS = ("case", "rubric", "conversation", "input", "passages", "answer", "label", "note", "key")
_KEY = re.compile(r"([0-9a-f]{16})-([0-9a-f]{16})-([0-9a-f]{16})")


def labeller_name(given: str) -> str:
    name = " ".join(given.split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(f"Give the labeller's name, in 1 to {MAX_NAME} printable characters.")
    return name


def labeller_sections(answer: BlindAnswer) -> dict[str, str]:
    """By title, what is read before the answer. What the conversation shows is not shown again."""
    steps, about = f"\n\n{answer.conversation}\n\n", f"of {answer.case_id}"
    # It has the input where calls or searches followed that. A turn that was answered is an earlier one.
    last_turn = steps.rpartition("\n\nUser: ")[2]
    has_input = last_turn.startswith(f"{answer.input}\n\n[") and "\n\nAssistant: " not in last_turn
    has_passages = all(f"\n{passage}\n" in steps for passage in answer.passages.split("\n\n"))
    sections = {
        "Rubric": answer.rubric,
        f"Conversation {about}" if has_input else "Conversation": answer.conversation,
        f"Input {about}": "" if has_input else answer.input or "(empty)",
        "Passages": "" if has_passages else answer.passages,
    }
    return {title: text for title, text in sections.items() if text}


def _columns(answers: Sequence[BlindAnswer]) -> list[str]:
    has_conversations = any(answer.conversation for answer in answers)
    return [name for name in _COLUMNS if has_conversations or name != "conversation"]


def sheet_rows(answers: Sequence[BlindAnswer]) -> Iterator[dict[str, str]]:
    columns = _columns(answers)
    for one in answers:
        shown = (
            one.case_id,
            one.rubric,
            one.conversation.strip(),
            one.input,
            one.passages.strip(),
            one.answer,
        )
        cells = dict(zip(_COLUMNS, (*shown, "", "", str(one.key)), strict=True))
        yield {name: cells[name] for name in columns}


def sheet_lines(answers: Sequence[BlindAnswer]) -> Iterator[str]:
    return csv_lines(_columns(answers), (list(row.values()) for row in sheet_rows(answers)))


class Sheet(Struct, frozen=True):
    name: str
    labels: list[Label]
    blank: int
    outdated: int
    """Labels of answers to a rubric that has changed since."""
    unknown: int
    """Labels of answers that no stored run holds."""

    def refuse_if_useless(self, has_runs: bool = True) -> None:
        if not self.labels:
            raise InconclusiveError(f'{self.name}: has no labels. Write pass or fail in the column "label".')
        if has_runs and self.unknown == len(self.labels):
            raise InputError(
                f"{self.name}: none of its answers is in a stored run of this project, so nothing was "
                "imported. Import it where it was exported, or export a new sheet."
            )

    @property
    def is_outdated(self) -> bool:
        return 0 < self.outdated == len(self.labels) - self.unknown

    @property
    def warnings(self) -> list[str]:
        causes = (
            (self.outdated, "of a rubric that is no longer in use; export a new sheet"),
            (self.unknown, "of answers that no stored run of this project holds"),
        )
        return [
            f"{counted(count, 'label is kept but calibrates', 'labels are kept but calibrate')} nothing, "
            f"being {cause}."
            for count, cause in causes
            if count
        ]


def _numbered_rows(file: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """As a spreadsheet numbers them: a CSV cell of several lines takes one row."""
    is_csv, lines_within_cells = FORMATS.get(Path(file).suffix.lower()) == "csv", 0
    for line, values in read_rows(file):
        yield line - lines_within_cells, values
        if is_csv:
            lines_within_cells += sum(as_text(cell).count("\n") for cell in values.values())


def read_sheet(
    file: str,
    by: str,
    source: LabelSource,
    now: datetime,
    is_current: Callable[[AnswerKey], bool],
    is_on_record: Callable[[AnswerKey], bool],
) -> Sheet:
    """One bad row refuses the whole sheet."""
    problems = Problems(name_of(file))
    labels: dict[AnswerKey, Label] = {}
    blank = 0
    for row, values in _numbered_rows(file):
        key = _KEY.fullmatch(as_text(values.get("key")).strip())
        word = class_of(values.get("label"))
        place = f"row {row}" + (f", case {quote(values['case'])}" if "case" in values else "")
        if key is None:
            problems.add(row, f'{place}: the "key" cell is missing or changed. Keep it as it was exported.')
        elif word is None:
            blank += 1
        elif word not in PASS_OR_FAIL:
            problems.add(
                row, f"{place}: the label {quote(values['label'])} is not pass or fail. Mend or clear it."
            )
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
                problems.add(row, f"{place}: an earlier row gives this answer the opposite label. Keep one.")
    problems.raise_if_any()
    stale = [key for key in labels if not is_current(key)]
    outdated = sum(map(is_on_record, stale))
    return Sheet(name_of(file), list(labels.values()), blank, outdated, len(stale) - outdated)
