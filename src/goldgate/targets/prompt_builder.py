"""Turns a request into the prompt that a model is sent."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from goldgate.records.cases import Tool
from goldgate.records.responses import Message, Request
from goldgate.targets.base import TargetError
from goldgate.targets.providers.protocol import Prompt
from goldgate.targets.templates import case_variables, render

_SYSTEM_ROLES = ("system", "developer")


class PromptBuilder(Struct, frozen=True):
    system_template: str | None
    user_template: str | None
    tools: tuple[Tool, ...]

    def build(self, request: Request) -> Prompt:
        case = request.case
        conversation = request.messages or (Message("user", request.input),)
        systems = [case.system]
        if self.system_template:
            # The first input fills it, so that it stays the same through a conversation.
            systems.insert(0, render(self.system_template, case_variables(case, conversation[0].content)))
        messages: list[Message] = []
        for message in conversation:
            if message.role != "user":
                messages.append(message)
            elif self.user_template is not None:
                text = render(self.user_template, case_variables(case, message.content))
                messages.append(replace(message, content=text))
            elif message.content is None and case.vars:
                raise TargetError(
                    "schema", 'this case has "vars" but no input; give the target a prompt template'
                )
            elif chat := _chat_in(message.content):
                systems += [text for role, text in chat if role in _SYSTEM_ROLES]
                messages += [Message(role, text) for role, text in chat if role not in _SYSTEM_ROLES]
            else:
                messages.append(message)
        tools = {tool.name: tool for tool in (*self.tools, *case.tools)}
        system = "\n\n".join(filter(None, systems)) or None
        return Prompt(system, messages, case.images, tuple(tools.values()), request.seed)


def _chat_in(user_input: Any) -> list[tuple[Any, str]]:
    """The roles and texts of an input that is a list of chat messages; empty for any other input."""
    if isinstance(user_input, dict) and user_input.keys() == {"messages"}:
        user_input = user_input["messages"]
    if not isinstance(user_input, list):
        return []
    if not all(isinstance(item, dict) and item.keys() >= {"role", "content"} for item in user_input):
        return []
    return [_role_and_text(item) for item in user_input]


def _role_and_text(message: dict[str, Any]) -> tuple[str, str]:
    role, content = message["role"], message["content"]
    if isinstance(content, list) and all(
        isinstance(p, dict) and isinstance(p.get("text"), str) for p in content
    ):
        content = "".join(part["text"] for part in content)
    if (
        role not in (*_SYSTEM_ROLES, "user", "assistant")
        or not isinstance(content, str)
        or "tool_calls" in message
    ):
        raise TargetError(
            "schema",
            "an input that is a list of messages may hold only system, user and assistant text. "
            'Give pictures as the case\'s "images", and tool results as its "tool_results"',
        )
    return role, content
