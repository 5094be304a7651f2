"""The answer is the expected value."""

from typing import Any

from goldgate.checks.base import Check, Context, Finding
from goldgate.checks.folding import as_written, fold, fold_verbatim
from goldgate.checks.json_values import NotJsonError, difference, parse_answer
from goldgate.phrasing import quote
from goldgate.records.responses import Response

_EQUAL = Finding(1.0, "it is equal")
_QUOTED_LENGTH = 120


class Equals(Check, frozen=True, kw_only=True):
    expected: Any
    case_sensitive: bool = True
    strict: bool = False
    verbatim: bool = False

    def evaluate(self, response: Response, context: Context) -> Finding:
        expected, answer = self.expected, response.answer
        if type(answer) is str and answer == expected:
            return _EQUAL
        if not isinstance(expected, str):
            return self._compare_values(expected, answer)
        if self.verbatim:
            return self._compare_texts(expected, as_written(answer))
        if isinstance(answer, str) or (answer is None and not expected.strip()):
            return self._compare_texts(expected, answer or "")
        try:
            return self._compare_values(parse_answer(expected, strict=True).value, answer)
        except NotJsonError:
            return Finding(0.0, f"got {quote(answer)}")

    def expectation(self) -> str:
        return f"to equal {quote(self.expected)}"

    def expects_empty(self) -> bool:
        return self.expected is None or (isinstance(self.expected, str) and not self.expected.strip())

    def _comparable(self, text: str) -> str:
        if self.verbatim:
            return fold_verbatim(text, self.case_sensitive)
        return fold(text.strip().replace("\r\n", "\n"), self.case_sensitive)

    def _compare_texts(self, expected: str, answer: str) -> Finding:
        wanted, got = self._comparable(expected), self._comparable(answer)
        if wanted == got:
            return _EQUAL
        if wanted[:_QUOTED_LENGTH] != got[:_QUOTED_LENGTH]:
            return Finding(0.0, f"got {quote(answer)}")
        # The two quotations would look alike.
        pairs = enumerate(zip(wanted, got, strict=False))
        same = next((index for index, (left, right) in pairs if left != right), min(len(wanted), len(got)))
        return Finding(0.0, f"got {quote(answer)}, which first differs at character {same + 1:,}")

    def _compare_values(self, expected: Any, answer: Any) -> Finding:
        try:
            value, note = parse_answer(answer, self.strict)
        except NotJsonError as error:
            return Finding(0.0, str(error))
        found = difference(expected, value, case_sensitive=self.case_sensitive)
        if found is None:
            return Finding(1.0, _EQUAL.observed + note)
        where = f", where {found}" if isinstance(value, dict | list) and not found.startswith("it ") else ""
        return Finding(0.0, f"got {quote(value)}{where}{note}")
