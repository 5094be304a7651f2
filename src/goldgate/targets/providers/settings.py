"""A model target's table, as users write it."""

import re
from typing import Any

from msgspec import field
from msgspec.structs import replace

from goldgate.config import Config, Settings, read_table
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.records.cases import Tool
from goldgate.records.hashes import content_hash
from goldgate.targets.credentials import check_headers
from goldgate.targets.templates import variable_names

_SET_ELSEWHERE = {
    "model": "model",
    "messages": "prompt",
    "input": "prompt",
    "contents": "prompt",
    "stream": "stream",
    "api_key": "api_key_env",
}
_COMMON_PARAMS = {"temperature", "top_p", "seed", "max_tokens", "max_completion_tokens", "reasoning_effort"}
# goldgate adds to these, so their type matters before the provider sees them.
_PARAM_TYPES: dict[str, type] = {
    "text": dict,
    "output_config": dict,
    "generationConfig": dict,
    "generation_config": dict,
    "tools": list,
    "include": list,
}


class ModelSettings(Settings, frozen=True):
    model: str
    base_url: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    """Azure's dated API, in place of its /openai/v1."""
    system: str | None = None
    system_file: str | None = None
    prompt: str | None = None
    prompt_file: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()
    tools: tuple[Tool, ...] = ()
    json_schema: dict[str, Any] | None = None
    headers: dict[str, str] = field(default_factory=dict)
    stream: bool = False

    def recorded(self) -> dict[str, Any]:
        """What a run keeps: long texts as hashes, headers by name."""
        hashed = {
            "system": self.system,
            "prompt": self.prompt,
            "tools": self.tools,
            "json_schema": self.json_schema,
        }
        shown = {
            "params": self.params,
            "aliases": list(self.aliases),
            "headers": sorted(self.headers),
            "stream": self.stream,
        }
        shown |= {f"{name}_hash": content_hash(value) for name, value in hashed.items() if value}
        return {name: value for name, value in shown.items() if value}


def read_model_settings(table: dict[str, Any], config: Config, place: str) -> ModelSettings:
    """The result holds the contents of `system_file` and `prompt_file` as `system` and `prompt`."""
    if "api_key" in table or not re.fullmatch(r"[A-Za-z_]\w*", str(table.get("api_key_env") or "unset")):
        raise InputError(
            f'{place}: keys come from the environment. Name the variable: api_key_env = "MY_KEY".'
        )
    for name in sorted(_COMMON_PARAMS & table.keys()):
        raise InputError(
            f"{place}: {name} is sent to the model, so it belongs in params = {{ {name} = ... }}."
        )
    settings = read_table(table, ModelSettings, place)
    _check_params(settings.params, place)
    check_headers(settings.headers, place)
    prompt = _text_or_file("prompt", settings.prompt, settings.prompt_file, config, place)
    if prompt is not None and not variable_names(prompt):
        raise InputError(f"{place}: the prompt would be the same for every case. Put {{{{input}}}} in it.")
    system = _text_or_file("system", settings.system, settings.system_file, config, place)
    return replace(settings, system=system, prompt=prompt)


def _check_params(params: dict[str, Any], place: str) -> None:
    for name, value in params.items():
        if name in _SET_ELSEWHERE:
            raise InputError(
                f'{place}: "{name}" cannot be in params. Use the target\'s {_SET_ELSEWHERE[name]}.'
            )
        if not isinstance(value, _PARAM_TYPES.get(name, object)):
            raise InputError(
                f"{place}: params.{name} must be a {'list' if _PARAM_TYPES[name] is list else 'table'}."
            )


def _text_or_file(key: str, text: str | None, file: str | None, config: Config, place: str) -> str | None:
    if file is None:
        return text
    if text is not None:
        raise InputError(f"{place}: give {key} or {key}_file, not both.")
    # The same file must make the same prompt, whichever editor or system last saved it.
    return re.sub(r"\r\n?", "\n", read_text(config.root / file)).rstrip("\n")
