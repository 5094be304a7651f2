"""Whether the model that answered is the one that was asked for."""

import re
from functools import lru_cache

_MONTH = r"(?:0[1-9]|1[0-2])"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
# 2024-08-06, 20250514, 0613, 05-20, 2407, 09-2025, and Gemini's revisions such as 001.
_SNAPSHOT = rf"[-@](?:20\d\d-?{_MONTH}-?{_DAY}|{_MONTH}-?{_DAY}|2\d{_MONTH}|{_MONTH}-20\d\d|00\d)"
# Ways to ask for a family's newest snapshot, or for OpenRouter's routing, that replies leave out.
_REQUEST_ONLY = re.compile(r"(-latest|(?<=\d)-0|:(free|nitro|floor|online))$")


@lru_cache(maxsize=256)
def is_same_model(requested: str, served: str) -> bool:
    """True for the same name or a dated snapshot of it. gpt-4o-mini is not gpt-4o."""
    requested, served = _plain(requested), _plain(served)
    families = {requested, _REQUEST_ONLY.sub("", requested)}
    if re.search(f"{_SNAPSHOT}$", requested):
        return served in families
    return any(re.fullmatch(f"{re.escape(family)}(?:{_SNAPSHOT})?", served) for family in families)


def _plain(name: str) -> str:
    return name.strip().lower().removeprefix("models/").removesuffix(":latest")
