"""What a file's name says about how to read it."""

import re
from typing import Literal

Language = Literal["python", "javascript", "braces", "prose", "data", "unknown"]
"""`braces` is Java and its kin, for which there are only a few rules. An `unknown` file may be any code."""

_SUFFIXES: dict[Language, str] = {
    "python": "py pyi pyw pyx",
    "javascript": "js jsx mjs cjs ts tsx mts cts vue svelte",
    "braces": "java kt kts scala groovy cs go rs swift dart php c h cc cpp hpp",
    "prose": "md mdx markdown rst txt adoc po pot",
    "data": "json jsonl yaml yml toml ini cfg conf properties xml csv tsv in mod css svg log pem env example",
}
_LANGUAGES = {suffix: language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_INTERPRETER = re.compile(r"#!.{0,100}?\b(python|node)[\d.]*(?:\s|$)")
_TEST_NAME = re.compile(
    r"(?:^|/)(?:test_[^/]*\.py|tests?\.(?:py|[cm]?[jt]s))$|[._-](?:test|spec|cy)\.\w+$"
    r"|Tests?\.(?:java|kt|cs|php)$"
)
_TEST_PLACE = re.compile(
    r"(?i)(?:^|/)(?:_*(?:tests?|testing|specs?|fixtures?|mocks?|snapshots|testdata|e2e)_*/"
    r"|conftest\.py$|\w+_tests/)"
)
_RUN_BY_PLACE = re.compile(
    r"(?:^|/)(?:__tests__|tests?|spec)/(?!.*(?:fixture|helper|support|util|mock|setup))"
)
_NEVER_SEARCHED = re.compile(r"(?:^|/)(?:\.\w[^/]*|node_modules|venv|dist)/")
_GRAMMARS = {"tsx": "tsx"} | dict.fromkeys(("ts", "mts", "cts", "vue", "svelte"), "typescript")
_DOCUMENT_PLACE = re.compile(
    r"(?i)(?:^|/)(?:docs?/|readme|changelog|changes\b|history\b|pkg-info$|licen[cs]e\b)"
)
_GENERATED = re.compile(
    r"\.min\.(?:js|css)$|\.(?:map|lock|snap)$|[-.]lock\.(?:json|ya?ml)$|(?:^|/)(?:go\.sum$"
    r"|(?:node_modules|_?vendor|dist|_static)/)"
)


def language_of(path: str, first_line: str = "") -> Language:
    """A command such as bin/deploy names its language only in its first line."""
    if language := _LANGUAGES.get(_suffix(path)):
        return language
    if interpreter := _INTERPRETER.match(first_line):
        return "python" if interpreter[1] == "python" else "javascript"
    name = path.rpartition("/")[2]
    is_plain = name.startswith(".") or name.isupper()  # .gitignore, LICENSE
    return "data" if is_plain and not first_line.startswith("#!") else "unknown"


def grammar_of(path: str, language: Language) -> str:
    return "python" if language == "python" else _GRAMMARS.get(_suffix(path), "javascript")


def is_component(path: str) -> bool:
    """Markup with a script in it."""
    return _suffix(path) in ("vue", "svelte")


def _suffix(path: str) -> str:
    return path.rpartition(".")[2].lower() if "." in path else ""


def is_collected(path: str) -> bool:
    """Whether a test runner finds the file without being told to."""
    language = language_of(path)
    if language not in ("python", "javascript", "braces") or _NEVER_SEARCHED.search(path):
        return False
    if language == "python":
        return bool(re.search(r"(?:^|/)test[^/]*\.py$|_test\.py$", path))
    return bool(_TEST_NAME.search(path)) or (not path.endswith(".go") and bool(_RUN_BY_PLACE.search(path)))


def is_test(path: str) -> bool:
    return bool(_TEST_NAME.search(path) or _TEST_PLACE.search(path))


def is_document(path: str) -> bool:
    language = language_of(path)
    return language == "prose" or (language == "data" and bool(_DOCUMENT_PLACE.search(path)))


def is_generated(path: str) -> bool:
    return bool(_GENERATED.search(path))
