"""Runs a promptfoo project's Python code, and the assertions that goldgate has no check for.

`goldgate import promptfoo` copies this file into the project, which then owns it. Paths start here.
"""

import asyncio
import importlib.util
import inspect
import json
import math
import os
import re
import subprocess
import sys
import textwrap
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jsonschema_rs

from goldgate import Response, Usage

Args = dict[str, Any]
Verdict = tuple[float, str]

_HERE = Path(__file__).resolve().parent
_modules: dict[str, Any] = {}
_loading = threading.Lock()


def not_carried_over(answer: Any, args: Args) -> Verdict:
    """Makes its case an error, so that it cannot pass until someone puts a real check in this one's place."""
    raise NotImplementedError(f"not imported from promptfoo: {args['reason']}. Replace this check")


def python_assertion(answer: Any, case: Any, args: Args) -> Verdict:
    context = {"vars": case.vars or {}, "prompt": args["prompt"]}
    context["config"] = _with_environment(args.get("config", {}))
    context["test"] = {"vars": context["vars"], "metadata": case.metadata or {}}
    context["providerResponse"] = {"output": answer}
    function = _function(args["file"], args["function"]) if "file" in args else _inline(args["code"])
    try:
        passed, score, reason = _graded(_called(function, answer, context), args.get("threshold"))
    except Exception as error:
        return 0.0, f"it raised {type(error).__name__}: {error}"
    return _verdict(passed, reason, args, score)


def contains_json(answer: Any, args: Args) -> Verdict:
    objects = [value for value in _json_within(_text(answer), "{") if isinstance(value, dict)]
    fitting = [value for value in objects if _fits(args.get("schema") or {}, value)]
    return _verdict(bool(fitting), f"of its {len(objects)} JSON objects, {len(fitting)} fit", args)


def word_count(answer: Any, args: Args) -> Verdict:
    count = len(_text(answer).split())
    return _verdict(args.get("min", 0) <= count <= args.get("max", count), f"it has {count} words", args)


def tool_call_f1(answer: Any, response: Response, args: Args) -> Verdict:
    wanted = set(args["tools"])
    called = {call.name for call in response.tool_calls or ()} | _tool_names(answer)
    f1 = 2 * len(wanted & called) / (len(wanted) + len(called))
    return _verdict(f1 >= args["threshold"], f"it called {sorted(called)}, an F1 of {f1:.3f}", args, f1)


def valid_tool_calls(answer: Any, response: Response, args: Args) -> Verdict:
    calls = [(call.name, call.arguments) for call in response.tool_calls or ()]
    written = answer.get("tool_calls") if isinstance(answer, dict) else answer
    try:
        if not calls and isinstance(written, list):
            calls = [
                (call["function"]["name"], json.loads(call["function"]["arguments"])) for call in written
            ]
    except (LookupError, TypeError, ValueError):
        return _verdict(False, "a call is malformed", args)
    schemas = args["schemas"]
    invalid = [name for name, given in calls if name not in schemas or not _fits(schemas[name], given)]
    return _verdict(bool(calls) and not invalid, f"of its {len(calls)} calls, invalid are {invalid}", args)


def echo(prompt: Any) -> Any:
    return prompt


def python_provider(file: str, name: str, config: Args) -> Callable[[Args], Response]:
    def answer(given: Args) -> Response:
        options = {"config": _with_environment(config) | {"basePath": str((_HERE / file).parent)}}
        reply = _called(_function(file, name), given["prompt"], options, {"vars": given["vars"]})
        if reply.get("error") or reply.get("output") is None:
            raise RuntimeError(reply.get("error") or f"{file} gave no output")
        tokens = reply.get("tokenUsage")
        usage = Usage(tokens.get("prompt"), tokens.get("completion")) if tokens else None
        return Response(reply["output"], usage=usage, cost_usd=reply.get("cost"))

    return answer


def command_provider(command: list[str], folder: str, config: Args) -> Callable[[Args], str]:
    def answer(given: Args) -> str:
        options, context = {"config": _with_environment(config)}, {"vars": given["vars"]}
        arguments = [*_with_environment(command), given["prompt"], json.dumps(options), json.dumps(context)]
        done = subprocess.run(arguments, cwd=_HERE / folder, input="", capture_output=True, encoding="utf-8")
        if done.returncode or (done.stderr.strip() and not done.stdout.strip()):
            raise RuntimeError(f"{command[0]} exited with {done.returncode}: {done.stderr.strip()}")
        return re.sub(r"\x1b\[[0-9;]*m", "", done.stdout.strip())

    return answer


def _verdict(passed: bool, reason: str, args: Args, score: float | None = None) -> Verdict:
    """A score of its own counts only under a threshold, where promptfoo adds scores up."""
    counts = score is not None and args.get("scored")
    return float(score or 0 if counts else passed != args.get("negate", False)), reason


def _graded(result: Any, threshold: float | None) -> tuple[bool, float | None, str]:
    if isinstance(result, str):
        result = json.loads(result.lower() if result.lower() in ("true", "false") else result)
    if hasattr(result, "item"):
        result = result.item()  # One of NumPy's numbers.
    if isinstance(result, bool):
        return result, None, f"it returned {result}"
    if isinstance(result, int | float):
        return result > 0 if threshold is None else result >= threshold, result, f"it returned {result}"
    fields = result if isinstance(result, dict) else vars(result)
    passed, score = fields.get("pass", fields.get("pass_")), fields["score"]
    if not isinstance(passed, bool):
        raise TypeError("the result has no true or false under pass")
    return passed and (threshold is None or score >= threshold), score, str(fields["reason"])


def _inline(code: str) -> Callable[..., Any]:
    body = code if "\n" in code else f"return {code}"
    scope: Args = {"json": json, "math": math}
    exec(f"def assertion(output, context):\n{textwrap.indent(body, '    ')}", scope)
    function: Callable[..., Any] = scope["assertion"]
    return function


def _function(file: str, name: str) -> Callable[..., Any]:
    with _loading:
        if file not in _modules:
            path = _HERE / file
            sys.path.append(str(path.parent))
            spec = importlib.util.spec_from_file_location(f"promptfoo_{len(_modules)}_{path.stem}", path)
            assert spec and spec.loader
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            _modules[file] = module
    found = _modules[file]
    for attribute in name.split("."):
        found = getattr(found, attribute)
    function: Callable[..., Any] = found
    return function


def _called(function: Callable[..., Any], *arguments: Any) -> Any:
    result = function(*arguments)
    return asyncio.run(result) if inspect.iscoroutine(result) else result


def _with_environment(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_environment(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_environment(item) for item in value]
    return (
        re.sub(r"\$\{(\w+)\}", lambda name: os.environ[name[1]], value) if isinstance(value, str) else value
    )


def _text(answer: Any) -> str:
    return (
        answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
    )


def _fits(schema: Args, value: Any) -> bool:
    def refuse(address: str) -> Any:
        raise ValueError(f"{address} is not fetched")

    return jsonschema_rs.validator_for(schema, validate_formats=True, retriever=refuse).is_valid(value)


def _json_within(text: str, openers: str) -> list[Any]:
    values, end = [], 0
    for opener in re.finditer(f"[{re.escape(openers)}]", text):
        if opener.start() >= end:
            try:
                value, end = json.JSONDecoder().raw_decode(text, opener.start())
            except ValueError:
                continue
            values.append(value)
    return values


def _tool_names(output: Any, is_call: bool = False) -> set[str]:
    """From calls written in the answer, in OpenAI's, Anthropic's or Gemini's form."""
    if isinstance(output, str):
        return {name for value in _json_within(output, "{[") for name in _tool_names(value)}
    if isinstance(output, list):
        return {name for item in output if isinstance(item, dict) for name in _tool_names(item, True)}
    if not isinstance(output, dict):
        return set()
    if isinstance(output.get("tool_calls"), list):
        return _tool_names(output["tool_calls"])
    call = output.get("functionCall") or output.get("function") or output
    is_call = is_call or "functionCall" in output or output.get("type") in ("tool_use", "function_call")
    return {call["name"]} if is_call and isinstance(call, dict) and "name" in call else set()
