"""Checks on the passages that a target retrieved."""

import re
from typing import Any, Literal

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.folding import fold, searchable
from goldgate.checks.patterns import compile_pattern, find_all
from goldgate.checks.prose import without_code
from goldgate.checks.text import names_of, quoted, texts_of
from goldgate.phrasing import counted, quote
from goldgate.records.responses import SWITCH_ON_CONTENT, Passage, Response

_MARK = re.compile(r"[\[【]\^?([^\[\]【】\n]{1,200}+)[\]】](?:\(([^()\s]{1,2000}+)\))?")
_LEAD_IN = re.compile(r"(?i)(?:sources?|quellen?|passages?|documents?|docs?|refs?|id)(?::\s*|\s+)")
_NOT_CITATIONS = ("sic", "x")


class Recall(Check, frozen=True, kw_only=True):
    expected: Any
    """The ids of the relevant passages, or with `by: text` a phrase from each."""
    k: int | None = None
    by: Literal["id", "text"] = "id"

    def __post_init__(self) -> None:
        if self.k is not None and self.k < 1:
            raise ValueError("k must be 1 or more. Leave it out to count every retrieved passage")
        if not all(item.strip() for item in self._relevant()):
            raise ValueError("expected holds empty text. Give the passages that should be retrieved")

    def evaluate(self, response: Response, context: Context) -> Finding:
        relevant, top = self._relevant(), _reported_passages(response)[: self.k]
        if self.by == "text":
            texts = [fold(passage.text, case_sensitive=False) for passage in top]
            missing = [item for item in relevant if not any(fold(item, False) in text for text in texts)]
        else:
            ids = {passage.id for passage in top}
            if ids == {None}:
                raise CheckError('the retrieved passages have no ids. Report them, or set by to "text"')
            missing = [item for item in relevant if item not in ids]
        found = len(relevant) - len(missing)
        observed = f"retrieved {found} of {len(relevant)} among {counted(len(top), 'passage')}"
        return Finding(
            found / len(relevant), f"{observed}; missing {quoted(missing)}" if missing else observed
        )

    def expectation(self) -> str:
        return f"to retrieve {quoted(self._relevant())}" + (f" in the top {self.k}" if self.k else "")

    def _relevant(self) -> list[str]:
        return list(dict.fromkeys(names_of(self.expected) if self.by == "id" else texts_of(self.expected)))


class Citations(Check, frozen=True, kw_only=True):
    expected: Any = None
    """Ids that must be among those cited."""
    pattern: str | None = None
    """Finds citations that are not in square brackets. Its first group, if it has one, is the id."""

    def __post_init__(self) -> None:
        self._required()
        if self.pattern is not None:
            compile_pattern(self.pattern, False)

    def evaluate(self, response: Response, context: Context) -> Finding:
        sources = _sources(_reported_passages(response))
        if self.pattern is None:
            marks = _marks(response.answer, sources)
        else:
            marks = [
                found[1 if found.groups() else 0] or "" for found in find_all(self.pattern, False, response)
            ]
        cited = list(dict.fromkeys(sources.get(mark, mark) for mark in marks))
        if not cited:
            return Finding(0.0, f"found no citation in {quote(response.text)}")
        unknown = [name for name in cited if name not in sources]
        uncited = [name for name in self._required() if name not in cited]
        observed = f"it cites {quoted(cited)}"
        if unknown:
            observed += f"; not retrieved: {quoted(unknown)}"
        if uncited:
            observed += f"; not cited: {quoted(uncited)}"
        return Finding((len(cited) - len(unknown)) / (len(cited) + len(uncited)), observed)

    def expectation(self) -> str:
        required = self._required()
        return "to cite only retrieved passages" + (f", among them {quoted(required)}" if required else "")

    def _required(self) -> list[str]:
        return [] if self.expected is True or self.expected in (None, "") else names_of(self.expected)


def _reported_passages(response: Response) -> tuple[Passage, ...]:
    if response.passages is None and (trace := response.trace):
        unseen = f"no span holds any. If it searched, instrument the retriever. {SWITCH_ON_CONTENT}"
        raise CheckError(f"the passages are unknown: {trace.gap if trace.partial else unseen}")
    if response.passages is None:
        raise CheckError(
            "the target does not report passages. Have it give passages, as [] when it found none, "
            "or add --trace to read them from its OpenTelemetry spans"
        )
    return response.passages


def _sources(passages: tuple[Passage, ...]) -> dict[str, str]:
    """Each way to name a passage, with its id. [2] is the second passage, unless the ids are numbers."""
    ids = {passage.id: passage.id for passage in passages if passage.id}
    if any(name.isdigit() for name in ids):
        return ids
    return {str(place): passage.id or str(place) for place, passage in enumerate(passages, 1)} | ids


def _marks(answer: Any, sources: dict[str, str]) -> list[str]:
    marks = []
    for label, address in _MARK.findall(without_code(searchable(answer))):
        if label in sources:
            marks.append(label)
        elif address:
            marks.append(address)
        elif label.lower() not in _NOT_CITATIONS:
            marks.extend(name for part in re.split("[,;]", label) for name in _names_in(part, sources))
    return marks


def _names_in(part: str, sources: dict[str, str]) -> list[str]:
    name = part.strip(" \"'")
    if name not in sources and (lead_in := _LEAD_IN.match(name)):
        name = name[lead_in.end() :]
    if name in sources:
        return [name]
    if (span := re.fullmatch(r"(\d\d?)[-–](\d\d?)", name)) and int(span[1]) < int(span[2]):
        return [str(place) for place in range(int(span[1]), int(span[2]) + 1)]
    is_page = re.fullmatch(r"(?:pp?\.|page|S\.) ?[\d–-]+", name)
    return [name] if any(map(str.isalnum, name)) and not is_page else []
