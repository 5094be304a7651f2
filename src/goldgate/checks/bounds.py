"""What checks on a count share: an exact `expected`, or `min` and `max`."""

from typing import ClassVar

from goldgate.checks.base import Check, Finding
from goldgate.phrasing import counted


class CountCheck(Check, frozen=True, kw_only=True):
    min: int | None = None
    max: int | None = None

    noun: ClassVar[str]
    plural: ClassVar[str | None] = None

    def __post_init__(self) -> None:
        low, high = self.bounds()
        if low < 0 or (high is not None and high < 0):
            raise ValueError("a count cannot be negative")
        if high is None and low == 0:
            raise ValueError("any count would pass. Give max, or a min of 1 or more")
        if high is not None and low > high:
            raise ValueError(f"min ({low}) is above max ({high}), so nothing could pass. Swap them")

    def bounds(self) -> tuple[int, int | None]:
        return self.min or 0, self.max

    def finding(self, count: int) -> Finding:
        low, high = self.bounds()
        within = low <= count and (high is None or count <= high)
        return Finding(float(within), f"counted {counted(count, self.noun, self.plural)}")

    def expectation(self) -> str:
        low, high = self.bounds()
        if high is None:
            return f"to have at least {counted(low, self.noun, self.plural)}"
        lead = "exactly" if low == high else f"{low:,} to" if low else "at most"
        return f"to have {lead} {counted(high, self.noun, self.plural)}"
