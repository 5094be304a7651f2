"""Keys and headers from the environment, and addresses in a form that is safe to record."""

import html
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote as percent_encode
from urllib.parse import unquote

from goldgate.errors import InputError
from goldgate.redaction import read_secret, register_secret
from goldgate.targets.templates import environment_names

_CREDENTIAL_NAME = re.compile(r"auth|key|token|secret|password|cookie|signature|^sig$|^code$", re.IGNORECASE)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_URL_LOGIN = re.compile(r"(?<=://)(?P<user>[^/?#:@]*)(?::(?P<password>[^/?#]*))?@")
_QUERY_PAIR = re.compile(r"(?<=[?&])(?P<name>[^=&#]+)=(?P<value>[^&#]*)")


class MissingKeyError(InputError):
    """A target needs an environment variable that is not set."""

    def __init__(self, message: str, variable: str) -> None:
        super().__init__(message)
        self.variable = variable


def is_set(variable: str) -> bool:
    return bool(os.environ.get(variable, "").strip())


def read_key(variable: str, needed_for: str) -> str:
    try:
        value = read_secret(variable, needed_for)
    except InputError as error:
        raise MissingKeyError(str(error), variable) from None
    if not value.isprintable():
        raise InputError(f"{variable} holds a line break or another control character. Set it again.")
    hide_secret(value, variable)
    return value


def read_environment(template: Any, needed_for: str, secret: bool = True) -> dict[str, str]:
    """The value of each `${NAME}` in `template`."""
    return {
        name: os.environ[name] if is_set(name) and not secret else read_key(name, needed_for)
        for name in sorted(environment_names(template))
    }


def check_headers(headers: Mapping[str, str], place: str) -> None:
    """Also hides a credential that was typed into the table instead of the environment."""
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name) or not value.isprintable():
            raise InputError(f'{place}: the header "{name}" holds a character that HTTP does not allow.')
        if _CREDENTIAL_NAME.search(name) and _is_literal(value):
            hide_secret(value, f"{name} header")


def recordable_url(url: str) -> str:
    """`url` without a login or a key in its query. Both are hidden from then on."""

    def drop_login(login: re.Match[str]) -> str:
        secret = login["password"] or login["user"]
        if _is_literal(secret):
            hide_secret(unquote(secret), "URL password")
        return ""

    def mask_key(pair: re.Match[str]) -> str:
        if not (_CREDENTIAL_NAME.search(pair["name"]) and _is_literal(pair["value"])):
            return pair[0]
        hide_secret(unquote(pair["value"]), f"URL {pair['name']}")
        return f"{pair['name']}=[redacted]"

    return _QUERY_PAIR.sub(mask_key, _URL_LOGIN.sub(drop_login, url, count=1))


def _is_literal(value: str) -> bool:
    return "${" not in value and "{{" not in value


def hide_secret(secret: str, name: str) -> None:
    """Servers echo a key without its "Bearer", and escaped for a URL, a page or JSON."""
    token = re.sub(r"^(Bearer|Basic|Token) +", "", secret, flags=re.IGNORECASE)
    for form in (token, percent_encode(token, safe=""), html.escape(token), token.replace("/", "\\/")):
        register_secret(form, name)
