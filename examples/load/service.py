"""A message classifier behind a simulated network, which is slow to answer long messages."""

import asyncio

KEYWORDS = {
    "billing": ("charge", "invoice", "refund"),
    "shipping": ("parcel", "deliver", "track"),
    "account": ("password", "sign in", "email"),
}
SECONDS_A_WORD = 0.01


async def classify(message: str) -> str:
    await asyncio.sleep(SECONDS_A_WORD * len(message.split()))
    return max(KEYWORDS, key=lambda queue: sum(word in message.lower() for word in KEYWORDS[queue]))
