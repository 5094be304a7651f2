"""A promptfoo provider that names a model, as the table of a model target."""

import json
import re
from pathlib import Path
from typing import Any

from msgspec import Struct

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.importers.conversion import Effect, NotCarriedError
from goldgate.importers.promptfoo import files
from goldgate.importers.promptfoo.javascript import to_string
from goldgate.targets.model import read_model_settings
from goldgate.targets.providers.anthropic import AnthropicMessages
from goldgate.targets.providers.bedrock import BedrockConverse
from goldgate.targets.providers.gemini import Gemini
from goldgate.targets.providers.openai_chat import OllamaChat, OpenAIChat
from goldgate.targets.providers.openai_responses import OpenAIResponses
from goldgate.targets.providers.presets import PROVIDERS, Provider
from goldgate.targets.providers.protocol import Json, WireProtocol

# Every other preset has the same name in promptfoo.
_PRESET_NAMES = {"google": "gemini", "palm": "gemini", "togetherai": "together", "azureopenai": "azure"}
_CHAT_APIS = ("chat", "messages", "converse", "responses")
# What promptfoo serves under a vendor's name without chatting with a model.
_NOT_CHAT = (
    r"^(completion|assistant|agents?|live|chatkit|codex|claude-code|decisions)(:|$)|-(sdk|app-server)$"
    r"|\b(embed\w*|imagen?|dall-e|video|veo|sora|realtime|sonic|moderation|transcri\w+|whisper|tts)\b"
)
_REASONS_FIRST = r"o\d|gpt-[5-9]"

# promptfoo's name for each parameter that a protocol takes. After a colon, where it goes in `params`.
_SAMPLING = "temperature top_p max_tokens"
_OPENAI = "tool_choice parallel_tool_calls user metadata store service_tier reasoning prompt_cache_retention"
_PARAMETERS: dict[type[WireProtocol], str] = {
    OllamaChat: f"""{_SAMPLING} top_k stop seed frequency_penalty presence_penalty response_format
        tool_choice reasoning_effort num_predict:max_tokens""",
    OpenAIChat: f"""{_SAMPLING} {_OPENAI} top_k min_p stop seed random_seed frequency_penalty presence_penalty
        repetition_penalty logit_bias max_completion_tokens response_format reasoning_effort reasoning_format
        include_reasoning thinking verbosity safe_prompt prompt_mode provider transforms""",
    OpenAIResponses: f"""{_SAMPLING} {_OPENAI} include truncation max_tool_calls max_output_tokens
        max_completion_tokens:max_output_tokens reasoning_effort:reasoning.effort verbosity:text.verbosity
        response_format:text.format""",
    AnthropicMessages: f"""{_SAMPLING} top_k stop stop_sequences thinking tool_choice metadata service_tier
        effort:output_config.effort output_format:output_config.format maxOutputTokens:max_tokens
        topP:top_p topK:top_k""",
    Gemini: f"""{_SAMPLING} top_k topP topK stop stopSequences seed maxOutputTokens max_output_tokens
        frequency_penalty presence_penalty generationConfig safetySettings toolConfig thinkingConfig
        responseMimeType responseSchema""",
    BedrockConverse: f"""{_SAMPLING} top_k topP maxTokens stop stopSequences stop_sequences:stop thinking
        max_gen_len:max_tokens max_new_tokens:max_tokens maxTokenCount:max_tokens reasoningConfig toolConfig
        additionalModelRequestFields performanceConfig serviceTier
        guardrailIdentifier:guardrailConfig.guardrailIdentifier
        guardrailVersion:guardrailConfig.guardrailVersion""",
}
_BEDROCK_GROUPS = ("inferenceConfig", "interfaceConfig", "textGenerationConfig")
_ANTHROPIC_CHOICES = {"auto": "auto", "none": "none", "required": "any"}
_TABLE_KEYS = {"apiBaseUrl": "base_url", "apiKeyEnvar": "api_key_env", "stream": "stream"}
_CLOUD_KEYS = {
    "azure": {"apiVersion": "api_version"},
    "bedrock": {"region": "region", "endpoint": "base_url", "streaming": "stream"},
    "vertex": {"region": "region", "projectId": "project", "streaming": "stream"},
}
_HEADERS = {"organization": "OpenAI-Organization", "beta": "anthropic-beta"}
_WITHOUT_EFFECT = {"model", "maxRetries", "apiKeyRequired", "anthropic_version", "anthropicVersion"}
_BLANK = r"\{\{|\{%|\$\{"


class ImportedModel(Struct, frozen=True):
    table: Json
    left_out: list[str]
    """Settings with no counterpart."""
    differences: list[tuple[Effect, str]]
    """Each goes on from the provider's name."""


def imported_model(identifier: str, config: Json) -> ImportedModel:
    """Raises NotCarriedError."""
    preset, api, model = _split(identifier, config)
    # Each step takes what it carries, so what remains is what must be listed.
    rest = {key: value for key, value in config.items() if value is not None and key not in _WITHOUT_EFFECT}
    table = _connection(preset, rest)
    differences = _differences(preset, table, rest)
    if api == "responses":
        preset, table = PROVIDERS["openai-responses"], _responses_connection(preset, table)
    protocol = preset.protocol(model, {})
    if preset.name.startswith(("openai", "azure")) and re.match(_REASONS_FIRST, model):
        refused = [name for name in ("temperature", "max_tokens") if rest.pop(name, None) is not None]
        differences += [("note", f"is not sent its {name}, which such models reject.") for name in refused]
    if '"strict": true' in json.dumps(rest.get("tools")):
        differences.append(("note", "is offered its tools without strict, so its calls may not fit them."))
    for key in ("instructions", "systemInstruction"):
        if system := _system_prompt(rest.get(key)):
            table["system"] = system
            del rest[key]
    tools, hosted_tools = split_tools(rest.pop("tools", None))
    tools += split_tools(rest.pop("functions", None))[0]
    if re.search(_BLANK, json.dumps([model, tools, hosted_tools])):
        raise NotCarriedError("its model's name or its tools hold a template or a variable")
    params = _parameters(preset, protocol, rest) | ({"tools": hosted_tools} if hosted_tools else {})
    if tools or "tools" in params or "toolConfig" in params:
        message = "may call tools. Text checks do not see those calls, which promptfoo made its output."
        differences.append(("looser", message))
    table = {"model": f"{preset.name}:{model}"} | table
    table |= {key: value for key, value in (("params", params), ("tools", tools)) if value}
    try:
        read_model_settings(table, Config(Path()), "as a target")
    except InputError as error:
        raise NotCarriedError(str(error).removesuffix(".")) from error
    return ImportedModel(table, sorted(rest), differences)


def split_tools(written: Any) -> tuple[list[Json], list[Json]]:
    """The functions, from any vendor's form, and the tools that the vendor runs itself, such as search."""
    functions, hosted = [], []
    for entry in files.as_list(written):
        tool = files.shaped(entry, dict, "tools")
        if declared := tool.get("functionDeclarations") or tool.get("function_declarations"):
            functions += files.as_list(declared)
        elif "name" in tool and tool.get("type", "function") == "function":
            functions.append(tool)
        elif wrapped := tool.get("function") or tool.get("toolSpec"):
            functions.append(wrapped)
        else:
            hosted.append(tool)
    return [_function(files.shaped(function, dict, "tools")) for function in functions], hosted


def _function(written: Json) -> Json:
    if "name" not in written:
        raise NotCarriedError("it has a tool with no name")
    schema = written.get("parameters") or written.get("input_schema") or written.get("parametersJsonSchema")
    schema = schema or files.shaped(written.get("inputSchema"), dict, "tools").get("json")
    return {
        "name": written["name"],
        "description": written.get("description", ""),
        "parameters": _with_lowercase_types(schema or {"type": "object"}),
    }


def _with_lowercase_types(value: Any, key: str = "") -> Any:
    """Gemini's own schemas say STRING where JSON Schema says string."""
    if isinstance(value, dict):
        return {name: _with_lowercase_types(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_lowercase_types(item) for item in value]
    return value.lower() if key == "type" and isinstance(value, str) else value


def _split(identifier: str, config: Json) -> tuple[Provider, str, str]:
    """VENDOR:MODEL or VENDOR:API:MODEL, where the model's own name may hold colons."""
    vendor, _, model = identifier.partition(":")
    preset = PROVIDERS.get(_PRESET_NAMES.get(vendor, vendor))
    api, colon, name = model.partition(":")
    if api in _CHAT_APIS or (api == "completion" and vendor in ("ollama", "bedrock")):
        model = name or to_string(config.get("model"))
    elif (
        colon
        and re.fullmatch(r"(?!ft$|arn$)[a-z-]+", api)
        and not (vendor == "ollama" or "apiBaseUrl" in config)
    ):
        preset = None  # Another of the vendor's services. On one's own server, it is a name such as phi:mini.
    if preset is None or not model or re.search(_NOT_CHAT, model):
        raise NotCarriedError("goldgate has no target of that kind")
    if preset.name == "vertex" and model.startswith("llama"):
        model = f"meta/{model}"
    return preset, api, model


def _connection(preset: Provider, rest: Json) -> Json:
    names = _TABLE_KEYS | _CLOUD_KEYS.get(preset.name, {})
    table = {new: rest.pop(old) for old, new in names.items() if old in rest}
    if key := re.fullmatch(r"\$\{(\w+)\}", to_string(rest.get("apiKey"))):
        table["api_key_env"] = key[1]
        del rest["apiKey"]
    if host := to_string(rest.pop("apiHost", None)):
        table["base_url"] = host if "://" in host else f"https://{host}"
    headers = {
        new: ",".join(map(to_string, files.as_list(rest.pop(old))))
        for old, new in _HEADERS.items()
        if old in rest
    }
    own = files.shaped(rest.pop("headers", None), dict, "headers")
    headers |= {name: to_string(value) for name, value in own.items()}
    table |= {"headers": headers} if headers else {}
    if "{{" in json.dumps(table):
        raise NotCarriedError("its address or headers hold a template")
    return table


def _responses_connection(host: Provider, table: Json) -> Json:
    """Other hosts serve OpenAI's Responses at their own address, with their own key."""
    if host.name == "openai":
        return table
    if host.name == "azure":  # Only its undated API has them.
        table = {key: value for key, value in table.items() if key != "api_version"}
        root = to_string(table.get("base_url", f"${{{host.url_variable}}}")).partition("/openai")[0]
        table["base_url"] = root.rstrip("/") + host.version_path
    elif host.default_url is None:
        raise NotCarriedError(f"goldgate does not reach the Responses API through {host.name}")
    return {"base_url": host.default_url, "api_key_env": host.key_variables[0]} | table


def _differences(preset: Provider, table: Json, rest: Json) -> list[tuple[Effect, str]]:
    found: list[tuple[Effect, str]] = []
    if rest.pop("showThinking", "thinking" in rest):
        found.append(
            ("looser", "reasons first. Checks do not see that, where promptfoo put it in the output.")
        )
    if preset.region_variables and "region" not in table:
        found.append(("note", f"names no region. Set {preset.region_variables[0]}, or give its table one."))
    if preset.name == "azure":
        found.append(("note", "needs its model under aliases, unless its deployment has the model's name."))
    return found


def _system_prompt(written: Any) -> str | None:
    """Only one whose blanks are plain variables, which a target's template fills alike."""
    if isinstance(written, dict):
        parts = [files.shaped(part, dict, "parts") for part in files.as_list(written.get("parts"))]
        written = "\n".join(to_string(part.get("text")) for part in parts)
    if not isinstance(written, str):
        return None
    return None if re.search(_BLANK, re.sub(r"\{\{\s*(?!input\b)\w+\s*\}\}", "", written)) else written


def _parameters(preset: Provider, protocol: WireProtocol, rest: Json) -> Json:
    params = {} if rest.pop("omitDefaults", False) else _defaults(preset, protocol, rest)
    _respell(protocol, rest)
    names = next(names for kind, names in _PARAMETERS.items() if isinstance(protocol, kind))
    for old, _, new in (entry.partition(":") for entry in names.split()):
        if old in rest and not re.search(_BLANK, json.dumps(rest[old])):
            group, _, name = (new or old).rpartition(".")
            holder = files.shaped(params.setdefault(group, {}), dict, group) if group else params
            holder[name] = rest.pop(old)
    for key in ("passthrough", "extra_body"):
        # What passes through to Ollama is for its own API, where goldgate uses the compatible one.
        if key in rest and preset.name != "ollama" and not re.search(_BLANK, json.dumps(rest[key])):
            params |= files.shaped(rest.pop(key), dict, key)
    return params


def _defaults(preset: Provider, protocol: WireProtocol, rest: Json) -> Json:
    """promptfoo sets these unless told otherwise, where the providers' own default temperature is 1."""
    if type(protocol) is not OpenAIChat and preset.name != "azure":
        return {}
    if preset.name in ("moonshot", "vertex") or re.search(rf"(^|/)({_REASONS_FIRST})", protocol.model):
        return {}
    is_capped = preset.name in ("openai", "azure") and "max_completion_tokens" not in rest
    return {"temperature": 0} | ({"max_tokens": 1024} if is_capped else {})


def _respell(protocol: WireProtocol, rest: Json) -> None:
    """Settings that promptfoo rewrites before it sends them."""
    if isinstance(protocol, BedrockConverse):
        for group in _BEDROCK_GROUPS:
            rest.update(files.shaped(rest.pop(group, None), dict, group))
        if "guardrailIdentifier" in rest:
            rest["guardrailIdentifier"] = to_string(rest["guardrailIdentifier"])
            rest["guardrailVersion"] = to_string(rest.get("guardrailVersion", "DRAFT"))
    elif isinstance(protocol, Gemini) and "responseSchema" in rest:
        if isinstance(schema := rest["responseSchema"], str):
            rest["responseSchema"] = files.parse_data(schema, "responseSchema")
        rest.setdefault("responseMimeType", "application/json")
    given = rest.get("response_format")
    if (
        isinstance(protocol, OpenAIResponses)
        and isinstance(given, dict)
        and given.get("type") == "json_schema"
    ):
        schema = files.shaped(given.get("json_schema", given), dict, "response_format")
        rest["response_format"] = {"type": "json_schema", "name": "response_schema", "strict": True} | schema
    choice = rest.get("tool_choice")
    named = choice.get("function") if isinstance(choice, dict) else None
    if isinstance(protocol, AnthropicMessages) and isinstance(choice, str):
        rest["tool_choice"] = {"type": _ANTHROPIC_CHOICES.get(choice, choice)}
    elif isinstance(protocol, AnthropicMessages | OpenAIResponses) and isinstance(named, dict):
        kind = "tool" if isinstance(protocol, AnthropicMessages) else "function"
        rest["tool_choice"] = {"type": kind, "name": named.get("name")}
