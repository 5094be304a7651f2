import os

from goldgate import Passage, Response, ToolCall, Usage

ANSWERS = {
    "refund": "Billing will call you – déjà vu.",
    "sku": "It is AB-12.",
    "order": {"state": "open", "total": 1.0},
    "hours": "We open at nine.",
}


def answer(question):
    if isinstance(question, list):
        return converse(question[-1])
    if question == os.environ.get("BOT_FAILS_ON"):
        raise RuntimeError("the order database is down")
    if question == os.environ.get("BOT_FORGETS"):
        return "No idea."
    if question.startswith("parcel"):
        return f"Your {question} is on its way{'. Stop asking.' if question[-1] in '13579' else ', thanks.'}"
    passages = (Passage("Refunds take five days.", "faq-1"),)
    return Response(ANSWERS[question], passages=passages, usage=Usage(10, 5), cost_usd=0.001)


def worse(question):
    return "No idea." if question == "sku" else answer(question)


def converse(newest):
    if newest["role"] == "tool":
        return Response(f"It is in {newest['content']['city']}.", tool_calls=())
    if "P7" in newest["content"]:
        return Response(tool_calls=(ToolCall("find_parcel", {"ref": "P7"}, "call-1"),))
    return f"You said: {newest['content']}"
