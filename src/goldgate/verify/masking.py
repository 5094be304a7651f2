"""Hides the secrets that the rules found, wherever they recur."""

import re
from collections.abc import Iterable

from goldgate.redaction import redact
from goldgate.verify.change import FileChange, Hunk
from goldgate.verify.rules.secrets import find_secrets
from goldgate.verify.rules.sources import SourceFile

MASK = "[masked secret]"
_PREFIX = 6


class Masker:
    """Looks secrets up by their first characters, so that the time does not grow with their number."""

    def __init__(self, sources: Iterable[SourceFile]) -> None:
        # A plain word that did not fire is no secret, and masking it would garble file names.
        hits = (hit for source in sources for hit in source.hits(find_secrets))
        values = (
            hit.identity for hit in hits if hit.probability > 0.5 or not re.fullmatch("[a-z]+", hit.identity)
        )
        self._secrets = {line for value in values for line in value.split()}  # a private key has many lines
        self._lengths: dict[str, set[int]] = {}
        for secret in self._secrets:
            if len(secret) >= _PREFIX:
                self._lengths.setdefault(secret[:_PREFIX], set()).add(len(secret))

    def text(self, text: str) -> str:
        if not self._lengths:
            return redact(text)
        pieces, done = [], 0
        for start in range(len(text) - _PREFIX + 1):
            for length in sorted(self._lengths.get(text[start : start + _PREFIX], ()), reverse=True):
                if start + length > done and text[start : start + length] in self._secrets:
                    pieces += [text[done:start], MASK] if start >= done else []
                    done = start + length
        return redact("".join(pieces) + text[done:])

    def file(self, file: FileChange) -> FileChange:
        hunks = (
            Hunk(hunk.old_start, hunk.new_start, [line[0] + self.text(line[1:]) for line in hunk.lines])
            for hunk in file.hunks
        )
        old_path, new_path = (path and self.text(path) for path in (file.old_path, file.new_path))
        return FileChange(old_path, new_path, tuple(hunks))
