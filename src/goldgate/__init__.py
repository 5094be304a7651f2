"""Decide whether an LLM product may ship. The names in `__all__` are the whole public API."""

from goldgate.version import __version__

TYPE_CHECKING = False  # Not typing's: Ctrl-C during that import would come before the command can catch it.

if TYPE_CHECKING:
    from goldgate.api import CheckResult, Evaluation, check, gate, promote, run, run_async
    from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
    from goldgate.config import Config
    from goldgate.errors import GoldgateError, InconclusiveError, InputError
    from goldgate.records.cases import Case
    from goldgate.records.responses import Message, Passage, Request, Response, ToolCall, Usage
    from goldgate.records.runs import TargetInfo
    from goldgate.targets.base import Target, TargetError
    from goldgate.verify.library import verify_patch

__all__ = [
    "Case",
    "Check",
    "CheckError",
    "CheckResult",
    "Config",
    "Context",
    "Evaluation",
    "Finding",
    "GoldgateError",
    "InconclusiveError",
    "InputError",
    "Message",
    "Passage",
    "Request",
    "Resources",
    "Response",
    "Target",
    "TargetError",
    "TargetInfo",
    "ToolCall",
    "Usage",
    "__version__",
    "check",
    "gate",
    "promote",
    "run",
    "run_async",
    "verify_patch",
]

# Searched in this order, lightest first, so that importing Response does not load the runner.
_HOMES = (
    "errors",
    "records.cases",
    "records.responses",
    "records.runs",
    "config",
    "checks.base",
    "targets.base",
    "api",
    "verify.library",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(f"goldgate.{home}"), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module 'goldgate' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
