"""A small RAG agent that returns only text. goldgate reads the rest from its OpenTelemetry spans.

So that it needs no key, `plan` picks the tools by rule where yours would ask a model. A framework's
instrumentation makes these same spans for you.
"""

import json
import re
from pathlib import Path

from opentelemetry import trace

tracer = trace.get_tracer("rag-agent")
SHOP = json.loads(Path(__file__).with_name("shop.json").read_text(encoding="utf-8"))


def words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{4,}", text.lower())}


def retrieve(question: str) -> dict[str, str]:
    with tracer.start_as_current_span("retrieval help") as span:
        best = max(SHOP["help"], key=lambda page: len(words(page["content"]) & words(question)))
        span.set_attribute("gen_ai.operation.name", "retrieval")
        span.set_attribute("gen_ai.retrieval.query.text", question)
        span.set_attribute("gen_ai.retrieval.documents", json.dumps([best]))
        return best


def lookup_order(order: str) -> str:
    return SHOP["orders"].get(order, "is not known")


def refund(order: str) -> str:
    return "has been refunded"


def call(tool, **arguments: str) -> str:
    with tracer.start_as_current_span(f"execute_tool {tool.__name__}") as span:
        span.set_attribute("gen_ai.operation.name", "execute_tool")
        span.set_attribute("gen_ai.tool.name", tool.__name__)
        span.set_attribute("gen_ai.tool.call.arguments", json.dumps(arguments))
        result = tool(**arguments)
        span.set_attribute("gen_ai.tool.call.result", result)
        return result


def plan(question: str, order: str) -> str:
    state = call(lookup_order, order=order)
    if "refund" in question and state == "was lost":
        return call(refund, order=order)
    return state


def answer(question: str) -> str:
    page, order = retrieve(question), re.search(r"\b[A-Z]-\d+\b", question)
    about_order = f"Order {order[0]} {plan(question, order[0])}. " if order else ""
    return f"{about_order}{page['content']} [{page['id']}]"
