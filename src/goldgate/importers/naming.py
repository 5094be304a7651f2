"""Names for what other tools leave unnamed, or name twice."""

import re

_SLUG_LENGTH = 60


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")[:_SLUG_LENGTH].rstrip("-")


class UniqueNames:
    """A name's first use keeps it. Later ones are numbered from 2, so that neither hides the other."""

    def __init__(self, separator: str = "-") -> None:
        self._separator = separator
        self._uses: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}{self._separator}{self._uses[wanted]}"
        self._uses[name] = 1
        return name
