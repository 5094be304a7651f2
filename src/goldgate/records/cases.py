"""What a suite holds."""

from typing import Any, Literal

from msgspec import Struct

DEFAULT_WEIGHT = 1.0
"""One object for every record: msgspec leaves a default out of the JSON only when it is the very same."""


class CheckSpec(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The settings that every check shares. `goldgate.checks.base.Check` adds the behaviour."""

    kind: str
    negate: bool = False
    required: bool = False
    weight: float = DEFAULT_WEIGHT


class Image(Struct, frozen=True, gc=False):
    """Held by content, so that the suite's hash changes when the picture does."""

    media_type: str
    data_base64: str

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.data_base64}"


class Tool(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    name: str
    description: str = ""
    parameters: dict[str, Any] | None = None


class Turn(Struct, frozen=True, omit_defaults=True, gc=False):
    """One scripted user message, and the checks on the reply to it."""

    input: Any
    checks: tuple[CheckSpec, ...] = ()


class Case(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    input: Any = None
    """With `turns`, the last turn's input."""
    checks: tuple[CheckSpec, ...] = ()
    """Applied to the final response."""
    weight: float = DEFAULT_WEIGHT
    tags: tuple[str, ...] = ()
    category: str | None = None
    critical: bool = False
    threshold: float | None = None
    """The score at which this one case passes, whatever the run's case threshold is."""
    metadata: Any = None
    system: str | None = None
    vars: dict[str, Any] | None = None
    images: tuple[Image, ...] = ()
    turns: tuple[Turn, ...] = ()
    tools: tuple[Tool, ...] = ()
    tool_results: dict[str, Any] | None = None
    """Stubbed results by tool name. With them, tool calls are answered until the target stops calling."""
    max_steps: int | None = None
    references: dict[str, Any] | None = None
    """Known answers for `audit`, under "pass" and "fail", each in the form of a recorded answer."""
    hash: str = ""
    """Of all the other fields. The loader sets it."""
    description: str | None = None
    """What the case is for."""


Profile = Literal["golden", "safety", "hallucination", "capability"]


class SuiteLayout(Struct, frozen=True, omit_defaults=True):
    """How a data set's rows become cases, as flags or goldgate.toml say."""

    columns: dict[str, str] = {}
    """For a field of a case, the column or path that holds it."""
    checks: tuple[dict[str, Any], ...] = ()
    """For every case."""


class SuiteMeta(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a JSON or YAML suite may say about itself, beside its `cases`."""

    description: str | None = None
    version: str | None = None
    profile: Profile = "golden"
    """Chooses the words of the report, such as "N findings over M probes"."""
    seed: int | None = None
    as_of: str | None = None
    limits: tuple[str, ...] = ()
    """What the suite does not prove. Reports list these among their caveats."""
