"""Checks on the structure of a JSON answer."""

from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn

import msgspec
from msgspec import UNSET

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.json_values import NotJsonError, difference, parse_answer, parse_setting
from goldgate.checks.text import names_of, quoted
from goldgate.json_paths import MISSING, lookup, parse_path
from goldgate.phrasing import listed, one_line, quote, shorten
from goldgate.records.hashes import canonical_json
from goldgate.records.responses import Response

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError, Validator

_SHOWN_VIOLATIONS = 3


class JsonCheck(Check, frozen=True, kw_only=True):
    strict: bool = False

    def evaluate(self, response: Response, context: Context) -> Finding:
        try:
            value, note = parse_answer(response.answer, self.strict)
        except NotJsonError as error:
            return Finding(0.0, str(error))
        score, observed = self.inspect(value)
        return Finding(score, observed + note)

    def inspect(self, value: Any) -> tuple[float, str]:
        """The score, and what arrived."""
        raise NotImplementedError


class JsonShape(JsonCheck, frozen=True, kw_only=True):
    expected: Any

    def __post_init__(self) -> None:
        for path in names_of(self.expected):
            parse_path(path)

    def inspect(self, value: Any) -> tuple[float, str]:
        paths = names_of(self.expected)
        missing = [path for path in paths if lookup(value, path) is MISSING]
        if not missing:
            return 1.0, "found every path"
        return (len(paths) - len(missing)) / len(paths), f"missing {quoted(missing)} in {quote(value)}"

    def expectation(self) -> str:
        return f"to be JSON with {quoted(names_of(self.expected))}"


class JsonPath(JsonCheck, frozen=True, kw_only=True):
    expected: Any
    """The value at `path`, or without one an object of paths and their values."""
    path: str | msgspec.UnsetType = UNSET
    case_sensitive: bool = True

    def __post_init__(self) -> None:
        for path in self.wanted():
            parse_path(path)

    def wanted(self) -> dict[str, Any]:
        if self.path is not UNSET:
            return {self.path: self.expected}
        is_json = isinstance(self.expected, str) and self.expected.lstrip().startswith("{")
        wanted = parse_setting(self.expected) if is_json else self.expected
        if not (isinstance(wanted, dict) and wanted):
            raise ValueError('give a path, or paths with their values as expected: {"order.total": 12}')
        return {str(path): value for path, value in wanted.items()}

    def inspect(self, value: Any) -> tuple[float, str]:
        wanted = self.wanted()
        faults = []
        for path, expected in wanted.items():
            actual = lookup(value, path)
            if actual is MISSING:
                faults.append(f"{quote(path)} is missing")
            elif fault := difference(expected, actual, case_sensitive=self.case_sensitive, path=path):
                faults.append(fault)
        return (len(wanted) - len(faults)) / len(wanted), listed(faults) or "every path has its value"

    def expectation(self) -> str:
        values = [f"{quote(value)} at {quote(path)}" for path, value in self.wanted().items()]
        return f"to be JSON with {listed(values)}"


class JsonSchema(JsonCheck, frozen=True, kw_only=True):
    expected: Any = None

    def __post_init__(self) -> None:
        self._validator()

    def inspect(self, value: Any) -> tuple[float, str]:
        validator = self._validator()
        if validator is None:
            return 1.0, "it is valid JSON"
        try:
            violations = list(islice(validator.iter_errors(value), _SHOWN_VIOLATIONS))
        except ValueError as error:
            raise CheckError(f"the answer could not be validated: {error}") from error
        if not violations:
            return 1.0, "it fits the schema"
        return 0.0, "; ".join(map(_describe, violations))

    def expectation(self) -> str:
        return "to be JSON that fits the schema" if self._validator() else "to be JSON"

    def _validator(self) -> "Validator | None":
        return None if self.expected in (None, "") else _compile_schema(canonical_json(self.expected))


@lru_cache(maxsize=4096)
def _compile_schema(encoded: bytes) -> "Validator":
    import jsonschema_rs

    schema = parse_setting(msgspec.json.decode(encoded))
    if not (isinstance(schema, dict) or schema is True):
        raise ValueError(f'expected must be a schema, such as {{"type": "object"}}, not {quote(schema)}')
    try:
        return jsonschema_rs.validator_for(schema, validate_formats=True, retriever=_refuse_to_fetch)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise ValueError(f"expected is not a usable JSON Schema: {str(error).splitlines()[0]}") from error


def _refuse_to_fetch(address: str) -> NoReturn:
    raise ValueError("a remote $ref is never fetched. Copy that schema into $defs")


def _describe(violation: "ValidationError") -> str:
    if type(violation.kind).__name__.endswith(("BacktrackLimitExceeded", "RegexEngineFailure")):
        raise CheckError("a pattern in the schema did not finish. Remove nested repeats such as (a+)+")
    place = ".".join(map(str, violation.instance_path))
    message = one_line(shorten(violation.message, 200))
    return f"at {quote(place)}: {message}" if place else message
