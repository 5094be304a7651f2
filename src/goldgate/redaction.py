"""Keeps secrets from the environment out of files and output."""

import os
import re
from functools import cache
from typing import Any

from goldgate.errors import InputError

_MIN_LENGTH = 6
_names_by_secret: dict[str, str] = {}


def read_secret(variable: str, needed_for: str) -> str:
    """The variable's value, which `redact` hides from then on."""
    value = os.environ.get(variable, "").strip()
    if not value:
        raise InputError(f"{needed_for} needs the environment variable {variable}. Set it and run again.")
    register_secret(value, variable)
    return value


def register_secret(value: str, name: str) -> None:
    # Hiding a placeholder key such as "x" would garble every answer and protect nothing.
    if len(value) >= _MIN_LENGTH and value not in _names_by_secret:
        _names_by_secret[value] = name
        known_secrets.cache_clear()


@cache
def known_secrets() -> tuple[tuple[str, str], ...]:
    """Value and name of each secret, longest first.

    A function or command reads its own keys, so variables that look like credentials count too.
    """
    found = {
        value: name
        for name, value in os.environ.items()
        if re.search(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD)S?(_|$)", name.upper())
        and re.fullmatch(r"(?![/~.])(?=.*[\d_-])\S{12,}", value)
    }
    return tuple(sorted((found | _names_by_secret).items(), key=lambda item: -len(item[0])))


def redact(text: str) -> str:
    for secret, name in known_secrets():
        if secret in text:
            text = text.replace(secret, f"[redacted {name}]")
    return text


def redact_json(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {redact_json(key): redact_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_json(item) for item in value]
    return value
