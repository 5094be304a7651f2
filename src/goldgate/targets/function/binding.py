"""Fits a user's function to a call: which parameter gets the input, which the case, and which `--arg`."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple, get_args

import msgspec

from goldgate.errors import InputError, did_you_mean
from goldgate.phrasing import listed, quote
from goldgate.records.responses import Request
from goldgate.targets.frameworks.results import readers
from goldgate.targets.function.calling import Function, is_async


class BoundFunction(NamedTuple):
    call: Function
    """Takes what `function_input.argument_for` gives."""
    is_async: bool
    takes_request: bool = False


def bind(function: Callable[..., Any], args: Mapping[str, Any], name: str) -> BoundFunction:
    """Raises InputError where `args` do not fit the function."""
    readers()  # Loaded now, so that no call's latency holds their import.
    plain = BoundFunction(partial(function, **args) if args else function, is_async(function))
    if not args and _is_plainly_without_request(function):
        return plain
    import inspect

    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # Some functions written in C do not say.
        return plain
    parameters, namespace = signature.parameters, _namespace(function)
    wanting = [key for key, one in parameters.items() if _is_request(one.annotation, namespace)]
    if not (args or wanting):
        return plain
    leads = bool(wanting) and wanting[0] == next(iter(parameters))
    # After a leading Request, only a parameter that nothing else fills is taken to want the input.
    unfilled = [
        key
        for key, one in parameters.items()
        if one.default is one.empty and one.kind <= one.POSITIONAL_OR_KEYWORD and key not in (*wanting, *args)
    ]

    def arrange(given: Any, request: Request | None) -> tuple[list[Any], dict[str, Any]]:
        first = [given] if unfilled or not leads else []
        if leads and parameters[wanting[0]].kind != inspect.Parameter.KEYWORD_ONLY:
            return [request, *first], dict.fromkeys(wanting[1:], request) | dict(args)
        return first, dict.fromkeys(wanting, request) | dict(args)

    positional, keywords = arrange(None, None)
    try:
        signature.bind_partial(*positional, **keywords)
    except TypeError as error:
        free = [key for key in list(parameters)[len(positional) :] if key not in wanting]
        wrong = next((key for key in args if key not in free), None)
        if wrong is None:
            raise InputError(f"{name}: cannot be given its arguments: {error}.") from None
        hint = did_you_mean(wrong, free) or f" Beside the input it takes {listed(free) if free else 'none'}."
        raise InputError(f"{name}: takes no argument {quote(wrong)}.{hint}") from None
    if not wanting:
        return plain

    def call(argument: Any) -> Any:
        positional, keywords = arrange(argument[0], msgspec.convert(argument[1], Request))
        return function(*positional, **keywords)

    return BoundFunction(call, plain.is_async, takes_request=True)


def _is_plainly_without_request(function: Callable[..., Any]) -> bool:
    """Spares most runs the import of inspect."""
    if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
        return False
    try:
        return not any(_is_request(one, function.__globals__) for one in function.__annotations__.values())
    except NameError:  # From Python 3.14, annotations are evaluated when they are read.
        return True


def _namespace(function: Any) -> dict[str, Any]:
    while inner := function.func if isinstance(function, partial) else getattr(function, "__wrapped__", None):
        function = inner
    module = sys.modules.get(getattr(function, "__module__", ""))
    return getattr(function, "__globals__", None) or getattr(module, "__dict__", {})


def _is_request(annotation: Any, namespace: dict[str, Any]) -> bool:
    """A web framework's Request is another class, so a name counts only where it cannot be looked up."""
    if not isinstance(annotation, str):
        return any(one is Request for one in (annotation, *get_args(annotation)))
    try:
        found = eval(annotation, namespace)  # As typing.get_type_hints does, but one at a time.
    except Exception:  # Imported under TYPE_CHECKING.
        return re.search(r"(?<![\w.])(goldgate\.)?Request\b", annotation) is not None
    return found != annotation and _is_request(found, namespace)
