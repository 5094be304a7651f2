"""A small agent with a conversation, tools and passages, for the views of a transcript."""

import time

from goldgate import Passage, Response, ToolCall, Usage

REFUND = {
    "id": "refund",
    "system": "Be brief.",
    "turns": [
        {"input": "Where is order 7?", "checks": [{"kind": "contains", "expected": "Oslo"}]},
        {"input": "Can I return it?"},
        {"input": "Thanks"},
    ],
    "tool_results": {"find_order": {"city": "Oslo", "note": "<b>fragile</b>"}},
    "checks": [{"kind": "contains", "expected": "Bye"}],
}


def support(messages, looks_up=True, crashes=False):
    last = messages[-1]
    time.sleep(0.002)
    spent = {"model": "small", "usage": Usage(120, 14), "cost_usd": 0.0004}
    if last["role"] == "tool":
        return Response("It is in Oslo.", **spent)
    if "Where" in last["content"]:
        calls = [ToolCall("find_order", {"id": 7})] * looks_up
        return Response("" if looks_up else "It is on its way.", tool_calls=calls, **spent)
    if "return" in last["content"]:
        if crashes:
            raise KeyError("policy")
        ran = [ToolCall("check_window", {"order": 7}, result={"days_left": 12})]
        return Response("Yes.", None, ran, [Passage("Returns take 30 days.", "faq-3")], **spent)
    return Response("Bye", **spent)
