import pytest

BOT = """
import os, uuid
from goldgate import Response

OLD = {"refund": "Billing will call today.", "sku": "No idea.", "hours": "We close at five.", "hi": "Hello"}
NEW = OLD | {"sku": "AB-12", "hours": "We shut at five."}
NEW["refund"] = "</pre><b>Support</b> will call \\x1b[2J today."

def answer(answers, question, cost):
    if question == "order":
        return Response({"state": "open", "items": [{"qty": 2, "id": uuid.uuid4().hex}]}, cost_usd=cost)
    return Response(answers[question], cost_usd=cost)

def old(question):
    return answer(OLD, question, 0.002)

def new(question):
    return answer(NEW, question, 0.0005)

def crashing(question):
    return 1 / 0 if question == "hi" else old(question)
"""
EXPECTED = {"refund": "billing", "sku": "AB-", "hours": "five", "hi": "hello", "order": "open"}


@pytest.fixture
def shop(project):
    """In `bot:new`, refund breaks, sku is fixed and hours is reworded. An id in order is random."""
    project.write("bot.py", BOT)
    cases = [
        {"id": name, "input": name, "kind": "contains", "expected": text} for name, text in EXPECTED.items()
    ]
    project.write("support.jsonl", cases)
    return project
