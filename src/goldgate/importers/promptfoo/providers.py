"""promptfoo's providers as targets, with their secrets kept out of the files made from them."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field

from goldgate.errors import InputError
from goldgate.importers.conversion import Effect, NotCarriedError, UniqueNames, slug
from goldgate.importers.promptfoo import files
from goldgate.importers.promptfoo.javascript import to_string
from goldgate.importers.promptfoo.models import imported_model
from goldgate.phrasing import listed, quote
from goldgate.targets.templates import VARIABLE

ADAPTER = "promptfoo_adapter"

_SECRET_NAME = (
    r"(?i)key(_?id)?$|token$|secret|passw|passphrase"
    r"|credential|authorization|^(x-)?auth$|cookie|signature$|^sig$"
)
_KEY_SHAPE = r"\b(sk-|sk_|hf_|ghp_|AIza|AKIA|xox[bp]-)[\w-]{12,}"
_ENVIRONMENT = r"""\{\{\s*env(?:\.(\w+)|\[['"](\w+)['"]\])\s*\}\}"""

_READ_KEYS = {"id", "label", "config", "prompts", "transform", "delay"}
_HTTP_SETTINGS = {"url", "method", "headers", "body", "queryParams", "transformResponse", "responseParser"}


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
        for key, value in files.shaped(config, dict, f"{owner}: config").items():
            try:
                loaded[key] = files.with_files_loaded(value, folder)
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


class PromptfooProvider(Struct, frozen=True):
    name: str
    id: str
    labels: tuple[str, ...]
    config: dict[str, Any]
    """With no secret left in it."""
    prompts: Any = None
    """The labels of the prompts that it takes, if not all."""
    transform: bool = False
    unread: tuple[str, ...] = ()
    """Its other keys, such as env."""
    has_delay: bool = False


class ImportedTarget(Struct, frozen=True):
    table: dict[str, Any]
    takes: Literal["prompt", "prompt_or_chat", "model_prompt", "prompt_and_vars"] = "prompt"
    code: str = ""
    """To append to the adapter module."""
    left_out: list[str] = field(default_factory=list)
    """Settings with no counterpart."""
    differences: list[tuple[Effect, str]] = field(default_factory=list)
    """Each goes on from the provider's name."""


def read_providers(entries: Any, path: Path, secrets: Secrets) -> list[PromptfooProvider]:
    names = UniqueNames()
    return [
        _provider(fields, names, secrets, path.parent)
        for entry in files.as_list(entries)
        for fields in _spelled_out(entry, path)
    ]


def target_of(
    provider: PromptfooProvider, config: dict[str, Any], folder: Path, output: Path
) -> ImportedTarget:
    """`config` is the provider's, with the prompt's own on top. Raises NotCarriedError."""
    config = files.with_files_loaded(config, folder)
    if provider.id == "echo":
        return ImportedTarget({"python": f"{ADAPTER}:echo"})
    if re.match(r"https?(://|$)", provider.id):
        return _http_target(provider.id, config)
    function = f"provider_{provider.name.replace('-', '_')}"
    if provider.id.startswith("exec:"):
        try:
            command = shlex.split(provider.id.removeprefix("exec:"))
        except ValueError as error:
            raise InputError(f"The command of the provider {provider.name}: {error}. Correct it.") from error
        call = f"command_provider({command!r}, {relative_path(folder, output)!r}, {config!r})"
    elif provider.id.startswith(("python:", files.FILE)) and ".py" in provider.id:
        name, attribute = files.split_function(provider.id.removeprefix("python:"))
        script = relative_path(files.matching_files(name, folder)[0], output)
        call = f"python_provider({script!r}, {attribute or 'call_api'!r}, {config!r})"
    else:
        model = imported_model(provider.id, config)
        return ImportedTarget(model.table, "model_prompt", "", model.left_out, model.differences)
    return ImportedTarget({"python": f"{ADAPTER}:{function}"}, "prompt_and_vars", f"{function} = {call}\n")


def relative_path(path: Path, output: Path) -> str:
    return Path(os.path.relpath(path.resolve(), output.resolve())).as_posix()


def _spelled_out(entry: Any, path: Path) -> list[dict[str, Any]]:
    if isinstance(entry, str):
        if not (files.is_file_reference(entry) and entry.endswith(files.DATA_SUFFIXES)):
            return [{"id": entry}]
        loaded = [files.read_data(file) for file in files.matching_files(entry, path.parent)]
        entries = [item for data in loaded for item in files.as_list(data)]
    else:
        entries = [entry]
    spelled = []
    for item in entries:
        fields = {"id": item} if isinstance(item, str) else files.shaped(item, dict, f"{path}: providers")
        if "id" not in fields and len(fields) == 1:
            [(kind, options)] = fields.items()
            options = files.shaped(options, dict, f"{path}: providers")
            fields = {"label": options.get("id")} | options | {"id": kind}
        spelled.append(fields)
    return spelled


def _provider(
    fields: dict[str, Any], names: UniqueNames, secrets: Secrets, folder: Path
) -> PromptfooProvider:
    written, label = to_string(fields.get("id")), to_string(fields.get("label"))
    # An address or a command line may hold a secret, so neither goes into a name.
    kind = re.match(r"http(?=s?(:|$))|exec(?=:)", written)
    short = kind[0] if kind else Path(files.split_function(written)[0]).name.removesuffix(".py")
    name = names.take(slug(label or short) or "provider")
    config = secrets.removed_from_config(fields.get("config"), name, folder)
    identifier = secrets.removed_from(written, name)
    unread = tuple(sorted(fields.keys() - _READ_KEYS))
    return PromptfooProvider(
        name,
        identifier,
        (written, label),
        config,
        fields.get("prompts"),
        "transform" in fields,
        unread,
        has_delay=bool(fields.get("delay")),
    )


def _http_target(identifier: str, config: dict[str, Any]) -> ImportedTarget:
    if others := sorted(config.keys() - _HTTP_SETTINGS - {"maxRetries"}):
        raise NotCarriedError(f"an HTTP target has no counterpart of {listed(others)}")
    url = to_string(config.get("url", identifier))
    if query := files.shaped(config.get("queryParams"), dict, "queryParams"):
        url += "&?"["?" not in url] + "&".join(f"{key}={to_string(value)}" for key, value in query.items())
    body = config.get("body")
    if isinstance(body, str):
        try:
            body = json.loads(re.sub(r"\{\{\s*(\w+)\s*\|\s*dump\s*\}\}", r'"{{\1}}"', body))
        except ValueError:
            raise NotCarriedError("its body is not JSON") from None
    table = {
        "url": url,
        "method": to_string(config.get("method") or ("GET" if body is None else "POST")).upper(),
        "headers": config.get("headers"),
        "body": body,
        "answer": _answer_path(config.get("transformResponse") or config.get("responseParser")),
    }
    request = {key: _request_template(value) for key, value in table.items() if value is not None}
    # In a body written as a mapping, promptfoo sends a prompt that is a chat as the list that it spells.
    return ImportedTarget(request, "prompt_or_chat" if isinstance(config.get("body"), dict) else "prompt")


def _answer_path(expression: Any) -> str:
    if expression in (None, "json", "text"):
        return "$"
    path = re.fullmatch(
        r"json((?:\.\w+|\[\d+\])+);?", re.sub(r"\?\.(?=\[)|\?(?=\.)", "", str(expression)).strip()
    )
    if not path:
        raise NotCarriedError(f"its transformResponse {quote(expression, 60)} is JavaScript")
    return path[1].removeprefix(".")


def _request_template(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _request_template(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_request_template(item) for item in value]
    if not isinstance(value, str):
        return value
    if re.search(r"\{[{%]", re.sub(VARIABLE, "", value)):
        raise NotCarriedError(f"its request holds the Nunjucks logic {quote(value, 60)}")
    return re.sub(r"\{\{\s*prompt\s*\}\}", "{{input}}", value)
