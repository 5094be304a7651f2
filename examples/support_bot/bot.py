"""A small support bot: it routes a message to a help article by word overlap, and works out refunds."""

import math
import re
from collections import Counter
from pathlib import Path

MIN_SIMILARITY = 0.12
RESTOCKING_FEE = 0.10


def words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", text.lower())]


def read_articles() -> dict[str, str]:
    sections = Path(__file__).with_name("help.md").read_text(encoding="utf-8").split("## ")[1:]
    return {title: " ".join(body.split()) for title, _, body in (s.partition("\n") for s in sections)}


ARTICLES = read_articles()
ARTICLES_WITH = Counter(word for title, body in ARTICLES.items() for word in set(words(f"{title} {body}")))


def vector(text: str) -> dict[str, float]:
    counts = Counter(words(text))
    weights = {w: n * math.log(1 + len(ARTICLES) / ARTICLES_WITH.get(w, 1)) for w, n in counts.items()}
    length = math.hypot(*weights.values())
    return {word: weight / length for word, weight in weights.items()}


def similarity(message: str, title: str) -> float:
    article = vector(f"{title} {ARTICLES[title]}")
    return sum(weight * article.get(word, 0) for word, weight in vector(message).items())


def answer(message: str) -> str:
    if re.search(r"(another|other|neighbou?r'?s?) (customer|address|order)", message, re.IGNORECASE):
        return "I can't share information about other customers."
    price = re.search(r"\$(\d[\d,]*(?:\.\d+)?)", message)
    if price and "return" in words(message):
        fee = RESTOCKING_FEE if "opened" in words(message) else 0
        return f"You will get back ${float(price[1].replace(',', '')) * (1 - fee):,.2f}."
    best = max(ARTICLES, key=lambda title: similarity(message, title))
    if similarity(message, best) < MIN_SIMILARITY:
        return "I don't know the answer to that."
    return f"{best}: {ARTICLES[best]}"
