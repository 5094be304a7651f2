"""A loop of its own, so only the model's calls have spans."""

import json
import os
from importlib import import_module

import shop
from openai import OpenAI

import_module(os.environ["INSTRUMENTATION"]).OpenAIInstrumentor().instrument()
client = OpenAI()


def answer(question):
    messages = [{"role": "user", "content": question}]
    while True:
        reply = client.chat.completions.create(model="scripted", messages=messages).choices[0].message
        if not reply.tool_calls:
            return reply.content
        messages.append(reply.model_dump(exclude_none=True))
        for call in reply.tool_calls:
            result = getattr(shop, call.function.name)(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
