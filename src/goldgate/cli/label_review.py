"""`goldgate labels review`: one answer at a time. What is shown comes from a BlindAnswer alone."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime

import click

from goldgate.analysis.calibration import WORDS, labelling_progress
from goldgate.analysis.labelling import BlindAnswer, JudgedAnswer, labelling_queue, own_labels
from goldgate.cli.output import print_text, wants_colour, write
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.judge.calibrations import read_calibrations, read_labels
from goldgate.phrasing import counted, one_line, printable
from goldgate.records.labels import LABEL_SCHEMA, AnswerKey, Label, LabelSource
from goldgate.reports.calibration import family_hint, progress_text
from goldgate.reports.label_sheet import labeller_sections
from goldgate.store.labels import add_labels

_ACTIONS = ("pass", "fail", "note", "skip", "back", "quit")
_PROMPT = "Does the answer meet the rubric?  " + "  ".join(f"[{word[0]}]{word[1:]}" for word in _ACTIONS)


def ask_name() -> str:
    if not sys.stdin.isatty():
        raise InputError("Say who gives the labels, with --by NAME.")
    return _read_line("Your name, which is kept with each label: ") or ""


class Review:
    def __init__(self, config: Config, answers: Sequence[JudgedAnswer], by: str, source: LabelSource) -> None:
        self._config, self._answers, self._by, self._source = config, answers, by, source
        self._labels, self._stored = read_labels(config), read_calibrations(config)
        self.given: set[AnswerKey] = set()

    def run(self) -> None:
        progress = labelling_progress(self._answers, self._labels, self._stored)
        if progress.too_small:
            print_text(family_hint(progress.too_small))
        seen: list[BlindAnswer] = []
        place = 0
        while True:
            if place == len(seen):
                # Asked for anew each time, as the hub's page does.
                queue = labelling_queue(self._answers, self._labels, self._by, self._source)
                passed_over = {answer.key for answer in seen}
                seen += [answer for answer in queue if answer.key not in passed_over][:1]
            if place == len(seen):
                print_text("\nNothing is left for you to label.")
                return
            action = self._review(seen[place])
            if action == "quit":
                return
            place = max(place - 1, 0) if action == "back" else place + 1

    def _review(self, answer: BlindAnswer) -> str:
        earlier = own_labels(self._labels, self._by, self._source).get(answer.key)
        note = earlier.note if earlier else None
        self._show(answer)
        if earlier:
            print_text(f"You said {WORDS[earlier.passed]}{f': {note}' if note else '.'}")
        while (action := _read_action()) == "note":
            note = _read_line("Note, saved with the label: ") or None
        if action in WORDS.values():
            label = Label(
                schema=LABEL_SCHEMA,
                **answer.key._asdict(),
                passed=action == "pass",
                by=self._by,
                source=self._source,
                labelled_at=datetime.now(UTC),
                note=note,
            )
            add_labels(self._config, [label])
            self._labels.append(label)
            self.given.add(answer.key)
        return action

    def _show(self, answer: BlindAnswer) -> None:
        """Shown whole, since a label is of the exact answer. The answer is last, next to the prompt."""
        width = max(min(shutil.get_terminal_size().columns, 100), 20)
        print_text("\n" + "-" * width)
        for title, text in (labeller_sections(answer) | {"Answer": answer.answer or "(empty)"}).items():
            shown = one_line(title)
            write([click.style(shown, bold=True) if wants_colour(sys.stdout) else shown, "\n"])
            # Indented, so that no text can pass for a title or a prompt.
            for line in printable(text).split("\n"):
                print_text(textwrap.fill(line, width, initial_indent="  ", subsequent_indent="  "))
        progress = labelling_progress(self._answers, self._labels, self._stored)
        is_done = progress.measurable and not progress.to_go
        more = ". Press q to calibrate, or go on" if is_done else ""
        standing = progress_text(progress) + more if self._source == "person" else "they calibrate nothing"
        print_text(f"\n{counted(len(self.given), 'label')} given; {standing}.")


def _read_action() -> str:
    """One key at a terminal, and otherwise one line. The end of input, or Ctrl-C, finishes."""
    write([_PROMPT, " "])
    while True:
        try:
            typed = click.getchar() if sys.stdin.isatty() else sys.stdin.readline() or "q"
        except (KeyboardInterrupt, EOFError):
            typed = "q"
        word = typed.strip().lower()
        if action := next((one for one in _ACTIONS if word in (one, one[0])), None):
            print_text(action)
            return action
        # Passing over a line would give every later label to the wrong answer.
        if word and not sys.stdin.isatty():
            raise InputError(
                f'"{one_line(word)}" is none of {", ".join(_ACTIONS)}. Earlier labels are saved.'
            )


def _read_line(prompt: str) -> str:
    write([prompt])
    return sys.stdin.readline().strip()
