"""Keeps a project's secrets out of the files made from it."""

import re
from pathlib import Path
from typing import Any

from goldgate.importers.conversion import NotCarriedError
from goldgate.importers.naming import UniqueNames
from goldgate.importers.promptfoo.files import shaped, with_files_loaded

_SECRET_NAME = (
    r"(?i)key(_?id)?$|token$|secret|passw|passphrase"
    r"|credential|authorization|^(x-)?auth$|cookie|signature$|^sig$"
)
_KEY_SHAPE = r"\b(sk-|sk_|hf_|ghp_|AIza|AKIA|xox[bp]-)[\w-]{12,}"
_ENVIRONMENT = r"""\{\{\s*env(?:\.(\w+)|\[['"](\w+)['"]\])\s*\}\}"""


class Secrets:
    """Replaces each secret by `${NAME}`, and remembers where it stood."""

    def __init__(self) -> None:
        self.places: dict[str, str] = {}
        """By the name of the variable that must now be set."""
        self._names = UniqueNames("_")
        self._name_by_value: dict[str, str] = {}

    def removed_from_config(self, config: Any, owner: str, folder: Path) -> dict[str, Any]:
        """The files that a `config` names are read first, since they may hold secrets too."""
        loaded = {}
        for key, value in shaped(config, dict, f"{owner}: config").items():
            try:
                loaded[key] = with_files_loaded(value, folder)
            except NotCarriedError:
                loaded[key] = value  # Whatever needs the script's value is refused, with its name.
        return {key: self.removed_from(value, owner, key) for key, value in loaded.items()}

    def removed_from(self, value: Any, owner: str, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.removed_from(item, owner, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.removed_from(item, owner, key) for item in value]
        is_secret = re.search(_SECRET_NAME, key) and not isinstance(value, bool | None)
        if not isinstance(value, str):
            return self._reference(str(value), owner, key) if is_secret else value
        text = re.sub(_ENVIRONMENT, lambda found: f"${{{found[1] or found[2]}}}", value)
        if is_secret and text and not re.search(r"\$\{|\{\{", text):
            scheme = re.match(r"(Bearer|Basic|Token) |", text)
            assert scheme
            return scheme[0] + self._reference(text[scheme.end() :], owner, key)
        return self._removed_from_text(text, owner)

    def _removed_from_text(self, text: str, owner: str) -> str:
        def without_value(found: re.Match[str]) -> str:
            is_secret = re.search(_SECRET_NAME, found["key"])
            return found[1] + self._reference(found["value"], owner, found["key"]) if is_secret else found[0]

        text = re.sub(
            r"(?<=://)[^/@\s${]+(?=@)", lambda found: self._reference(found[0], owner, "login"), text
        )
        text = re.sub(r"""((?P<key>[\w-]+)(?:=|"\s*:\s*"))(?P<value>[^&\s"'${]+)""", without_value, text)
        text = re.sub(r"(--(?P<key>[\w-]+) +)(?P<value>[^\s\"'${-]\S*)", without_value, text)
        return re.sub(_KEY_SHAPE, lambda found: self._reference(found[0], owner, "key"), text)

    def _reference(self, secret: str, owner: str, key: str) -> str:
        if secret not in self._name_by_value:
            words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", f"{owner}_{key}")
            name = self._names.take(re.sub(r"[^A-Za-z0-9]+", "_", words).upper().lstrip("0123456789_"))
            self._name_by_value[secret] = name
            self.places[name] = f"the {key} of {owner}"
        return f"${{{self._name_by_value[secret]}}}"
