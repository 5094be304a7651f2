"""A project's prompts, and the text that each gives for one test."""

import json
import re
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.importers.conversion import NotCarriedError
from goldgate.importers.promptfoo import files, nunjucks
from goldgate.importers.promptfoo.javascript import stringify, to_string
from goldgate.phrasing import quote
from goldgate.suites.cases import CaseBuilder

_FILE_NAME = r"\S+\.(txt|md|j2|json|jsonl|ya?ml|csv)"
_ROLES = ("system", "developer", "user", "assistant")
_IMAGE_KEYS = ("image_url", "source", "inline_data", "inlineData")
_SERVICES = ("exec:", "portkey://", "langfuse://", "helicone://")


class PromptfooPrompt(Struct, frozen=True):
    template: str
    name: str = ""
    """For the suite's name."""
    labels: tuple[str, ...] = ()
    """By which tests and providers choose it."""
    config: dict[str, Any] = {}
    is_program: bool = False


def read_prompts(entries: Any, path: Path) -> list[PromptfooPrompt]:
    if isinstance(entries, dict):
        entries = [{"raw": raw, "label": label} for raw, label in entries.items()]
    prompts = []
    for entry in files.as_list(entries or "{{prompt}}"):
        fields = {"raw": entry} if isinstance(entry, str) else files.shaped(entry, dict, f"{path}: prompts")
        raw = files.shaped(fields.get("raw") or fields.get("id"), str, f"{path}: prompts")
        label = to_string(fields.get("label"))
        config = files.shaped(fields.get("config"), dict, f"{path}: a prompt's config")
        for prompt in _prompts_of(raw, path.parent):
            labels = tuple(filter(None, (label, to_string(fields.get("id")), *prompt.labels)))
            prompts.append(replace(prompt, name=label or prompt.name, labels=labels, config=config))
    if not prompts:
        raise InputError(f"{path}: its prompt files are empty. Write a prompt.")
    return prompts


def rendered_prompt(prompt: PromptfooPrompt, variables: dict[str, Any], options: dict[str, Any]) -> str:
    if prompt.is_program:
        raise NotCarriedError(f"the prompt {quote(prompt.template)} comes from a program or a service")
    template = to_string(options.get("prefix")) + prompt.template + to_string(options.get("suffix"))
    try:
        structure = json.loads(template)
    except (ValueError, RecursionError):
        filled = {name: _rendered_variable(value, variables) for name, value in variables.items()}
        return nunjucks.render_unless_partial(template, filled)
    return stringify(nunjucks.render_within(structure, variables), indent=2)


def chat_messages(text: str) -> list[Any] | None:
    """The conversation that a rendered prompt spells out, if it does."""
    if not text.lstrip().startswith(("[", "- role:")):
        return None
    try:
        data = files.parse_data(text, "prompt")
    except InputError:
        return None
    is_chat = isinstance(data, list) and data and all(isinstance(m, dict) and "role" in m for m in data)
    return data if is_chat else None


def model_input(text: str) -> dict[str, Any]:
    """A rendered prompt as the `input` and `images` of a case for a model. Raises NotCarriedError."""
    if not (messages := chat_messages(text)):
        if re.match(r"\s*[\[{]", text) and re.search(
            r'"parts"\s*:\s*\[\s*\{\s*"(text|inline_?[dD]ata)"', text
        ):
            raise NotCarriedError(
                "the prompt is a request to Gemini. Write it as a list of messages with roles"
            )
        return {"input": text}
    chat: list[dict[str, str]] = []
    images: list[str] = []
    for message in messages:
        role = "assistant" if message["role"] == "model" else message["role"]
        if role not in _ROLES or message.keys() & {"tool_calls", "function_call"}:
            raise NotCarriedError("the prompt holds tool calls, or a role that goldgate does not send")
        parts = files.as_list(message.get("content", message.get("parts")))
        texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
        pictures = [
            _picture(part) for part, own in zip(parts, texts, strict=True) if not isinstance(own, str)
        ]
        if pictures and (role != "user" or any(earlier["role"] == "user" for earlier in chat)):
            raise NotCarriedError("the prompt has an image outside the user's first message")
        images += pictures
        chat.append({"role": role, "content": "".join(own for own in texts if isinstance(own, str))})
    try:
        CaseBuilder(None).build({"id": "prompt", "input": chat, "images": images}, is_draft=True)
    except InputError as error:
        raise NotCarriedError(str(error)) from error
    return {"input": chat} | ({"images": images} if images else {})


def _picture(part: Any) -> str:
    """As a data URL, from OpenAI's form, Anthropic's or Gemini's."""
    fields = part if isinstance(part, dict) else {}
    source = next((fields[key] for key in _IMAGE_KEYS if key in fields), None)
    if isinstance(source, dict):
        source = f"data:;base64,{source['data']}" if "data" in source else source.get("url")
    if not isinstance(source, str):
        raise NotCarriedError("the prompt has a part that is neither text nor an image")
    if not source.startswith("data:"):
        raise NotCarriedError("the prompt names an image that is not fetched. Save it, and list it in images")
    return source


def is_chosen(references: Any, labels: tuple[str, ...]) -> bool:
    """Whether a test's or provider's filter lets a prompt or provider through."""
    if not isinstance(references, list):
        return True
    return any(
        label == wanted or label.startswith(wanted[:-1] if wanted.endswith("*") else f"{wanted}:")
        for wanted in map(to_string, references)
        for label in labels
    )


def _rendered_variable(value: Any, variables: dict[str, Any]) -> Any:
    if not isinstance(value, str):
        return value
    unknown = set(re.findall(r"\{\{\s*([A-Za-z_]\w*)", value)) - {"env", *variables}
    return value if unknown else nunjucks.render_unless_partial(value, variables)


def _prompts_of(raw: str, folder: Path) -> list[PromptfooPrompt]:
    is_one_word = not re.search(r"\s|\{\{", raw)
    if raw.startswith(_SERVICES) or (files.is_script(raw) and is_one_word):
        return [PromptfooPrompt(raw, labels=(raw,), is_program=True)]
    if not files.is_file_reference(raw) and not (is_one_word and re.fullmatch(_FILE_NAME, raw)):
        return [PromptfooPrompt(raw, labels=(raw,))]
    return [prompt for path in files.matching_files(raw, folder) for prompt in _file_prompts(path, folder)]


def _file_prompts(path: Path, folder: Path) -> list[PromptfooPrompt]:
    labels = (path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path),)
    if files.is_script(path.name):
        return [PromptfooPrompt(labels[0], path.stem, labels, is_program=True)]
    if path.suffix.lower() == ".csv":
        rows = [row for _, row in files.read_csv_rows(path, trim=True) if row.get("prompt", "").strip()]
        if not rows:
            raise InputError(f"{path}: holds no prompts. Write them in a column headed prompt, in line 1.")
        return [
            PromptfooPrompt(row["prompt"].strip(), label := row.get("label", "").strip(), (label,))
            for row in rows
        ]
    return [PromptfooPrompt(text, path.stem, labels) for text in _templates_in(path, folder) if text.strip()]


def _templates_in(path: Path, folder: Path) -> list[str]:
    text = read_text(path)
    if path.suffix.lower() == ".txt":
        return [part.strip() for part in re.split(r"(?m)^[ \t]*---[ \t]*$", text.replace("\r\n", "\n"))]
    if path.suffix.lower() == ".jsonl":
        return text.replace("\r\n", "\n").split("\n")
    if path.suffix.lower() not in files.DATA_SUFFIXES:
        return [text]
    try:
        data = json.loads(text) if path.suffix.lower() == ".json" else files.parse_data(text, str(path))
    except (ValueError, InputError):
        return [text]  # It holds template tags outside its strings, and is data only once rendered.
    return [stringify(files.with_files_loaded(data, folder))]
