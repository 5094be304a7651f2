"""Values that only their position marks as a credential: an argument, a flag, the line below a name."""

import re
from collections.abc import Iterator

from goldgate.verify.rules.sources import SourceFile, matches

_LITERAL = r"""["']([^\s"']{6,200}+)["']"""
_WORD = r"""["']?([^\s"';]{6,200}+)"""
_USER = r"""\s{0,40}+[^,()\n]{1,80}+,\s{0,40}+"""
_POSITIONS = [
    re.compile(pattern)
    for pattern in (
        rf"jwt\.(?:sign|verify|encode|decode)\([^\n]{{1,200}}?, ?{_LITERAL}",
        rf"auth(?: ?= ?)?\({_USER}{_LITERAL}",
        rf"login\({_USER}{_LITERAL}",
        rf"""password(?:["']\])? ?[=!]==? ?{_LITERAL}""",
        rf"--password {_WORD}",
        rf"sshpass -p ?{_WORD}",
        rf"mysql\w{{0,8}} [^\n]{{0,200}}?(?<= )-p{_WORD}",
        rf"""curl [^\n]{{0,200}}?(?<= )(?:-u|--user) ["']?[\w.@-]{{1,80}}+:{_WORD}""",
        # A container's environment, where the name and the value are two keys.
        rf"""name: ["']?\w{{0,60}}(?:password|secret|token|api_?key)["']?\n +value: {_WORD}""",
    )
]


def unnamed_secrets(source: SourceFile) -> Iterator[tuple[int, str]]:
    for found in matches(_POSITIONS, source.lowered):
        yield found.start(1), source.text[found.start(1) : found.end(1)]
