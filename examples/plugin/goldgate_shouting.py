"""A check and a target from an outside package."""

from typing import Any, Self

import goldgate


class Shouts(goldgate.Check, frozen=True, kw_only=True):
    expected: float = 1.0
    """The least share of letters that must be capitals."""

    def __post_init__(self) -> None:
        if not 0 < self.expected <= 1:
            raise ValueError("expected is a share: give a number above 0 and at most 1")

    def evaluate(self, response: goldgate.Response, context: goldgate.Context) -> goldgate.Finding:
        letters = [char for char in response.text if char.isalpha()]
        share = sum(char.isupper() for char in letters) / len(letters) if letters else 0.0
        return goldgate.Finding(float(share >= self.expected), f"{share:.0%} of its letters are capitals")

    def expectation(self) -> str:
        return f"to be at least {self.expected:.0%} capitals"


class Megaphone(goldgate.Target):
    def __init__(self, ending: str) -> None:
        self.ending = ending
        self.info = goldgate.TargetInfo("megaphone", "a megaphone", {"ending": ending})

    @classmethod
    def from_table(cls, table: dict[str, Any], config: goldgate.Config, place: str) -> Self:
        if unknown := table.keys() - {"ending"}:
            raise goldgate.InputError(f"{place}: unknown key {min(unknown)}. The only setting is `ending`.")
        return cls(table.get("ending", "!"))

    async def answer(self, request: goldgate.Request) -> goldgate.Response:
        if not isinstance(request.input, str):
            raise goldgate.TargetError("schema", "a megaphone takes only text")
        return goldgate.Response(request.input.upper() + self.ending)
