"""Asks judges outside any run, and scripts what a chat model replies."""

import asyncio
import json
from math import log

from tests.support.fake_provider import Raw
from tests.support.provider_replies import Answer, reply_body


def verdict(word, confidence=0.9, reason="It does what was asked."):
    return json.dumps({"reason": reason, "verdict": word, "confidence": confidence})


def with_logprobs(call, word, chances):
    """A Chat Completions reply in which the verdict's token had these alternatives."""
    before, _, after = verdict(word).rpartition(f'"{word}"')
    rivals = [{"token": token, "logprob": log(chance)} for token, chance in chances.items()]
    body = reply_body("openai", Answer(verdict(word)), call.model)
    body["choices"][0]["logprobs"] = {
        "content": [
            {"token": before + '"', "logprob": 0.0, "top_logprobs": []},
            {"token": word, "logprob": log(chances[word]), "top_logprobs": rivals},
            {"token": '"' + after, "logprob": 0.0, "top_logprobs": []},
        ]
    }
    return Raw(body)


def ask(judge, *questions, subject="The parcel ships on Monday.", times=1):
    """The last of `times` judgements, or what asking raised."""

    async def session():
        await judge.open()
        try:
            for _ in range(times):
                [outcome] = await asyncio.gather(judge.ask(subject, questions), return_exceptions=True)
            return outcome
        finally:
            await judge.close()

    return asyncio.run(session())
