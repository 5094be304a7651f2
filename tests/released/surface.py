"""What a goldgate offers to programs, as names with traits, and what a later one took away.

`python surface.py` prints the surface of whichever goldgate is imported. It knows no internal module.
"""

import inspect
import json
import runpy
import sys
import typing
from contextlib import redirect_stdout, suppress
from importlib import import_module
from io import StringIO
from unittest.mock import patch

import click

REQUIRED = "required"
SCHEMAS = ("case", "config", "report")
# What the promptfoo adapter and the verifier example, both copied into users' repositories, import.
IMPORTED = {
    "goldgate.records.responses": ["Passage", "Request", "Response", "ToolCall", "Usage", "Message"],
    "goldgate.config": ["load_config"],
}
# Undocumented hints to the scheduler. A subclass that sets them still answers through `answer`.
UNPINNED = {"Target.pipeline", "Target.queue_depth"}


def breaks(then, now):
    """Additions are free, except a required one inside something that existed."""
    found = [f"{name} is gone" for name in then if name not in now]
    for name, traits in now.items():
        if name in then:
            found += [f"{name} lost: {one}" for one in then[name] if one != REQUIRED and one not in traits]
        was_reachable = name in then or name.rpartition(" > ")[0] in then
        if was_reachable and REQUIRED in traits and REQUIRED not in then.get(name, ()):
            found.append(f"{name} is now required")
    return found


def root_command():
    with (
        patch.object(click.Group, "main", autospec=True, return_value=0) as main,
        patch.object(sys, "argv", ["goldgate"]),
        suppress(SystemExit),
    ):
        runpy.run_module("goldgate", run_name="__main__")
    return main.call_args.args[0]


def commands(command, name="goldgate"):
    found, context = {name: []}, click.Context(command)
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    for one in command.params:
        traits = [f"takes {choice}" for choice in getattr(one.type, "choices", ())]
        traits += [REQUIRED] * one.required + ["repeats"] * (one.multiple or one.nargs == -1)
        if one in arguments:
            found[f"{name} > argument {arguments.index(one) + 1}"] = traits
        else:
            traits.append("is a switch" if one.is_flag else f"takes {one.nargs} value")
            found |= {f"{name} > {flag}": traits for flag in one.opts + one.secondary_opts}
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= commands(command.get_command(context, child), f"{name} {child}")
    return found


def printed_schema(root, subject):
    with redirect_stdout(StringIO()) as out:
        root.main(["schema", subject], standalone_mode=False)
    return json.loads(out.getvalue())


def parameters(function, name):
    found = {name: ["async"] * inspect.iscoroutinefunction(function)}
    for position, one in enumerate(inspect.signature(function).parameters.values()):
        if one.kind is one.VAR_KEYWORD:
            (options,) = typing.get_args(typing.get_type_hints(function)[one.name])
            found |= {f"{name} > {key}": ["by name"] for key in options.__annotations__}
        elif one.kind is one.VAR_POSITIONAL:
            found[f"{name} > *"] = []
        else:
            traits = ["by name"] + [f"position {position}"] * (one.kind is not one.KEYWORD_ONLY)
            if isinstance(one.default, str | int | float | tuple | None):
                traits.append(f"default {one.default!r}")
            found[f"{name} > {one.name}"] = traits + [REQUIRED] * (one.default is one.empty)
    return found


def members(kind, name):
    found = {}
    for key in dir(kind):
        if not key.startswith("_") and not hasattr(Exception, key) and f"{name}.{key}" not in UNPINNED:
            member = getattr(kind, key)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            found |= parameters(member, f"{name}.{key}") if is_method else {f"{name}.{key}": []}
    return found


def described(value, name):
    import goldgate

    if not inspect.isclass(value):
        return parameters(value, name) if callable(value) else {name: []}
    found = members(value, name)
    # Users are handed an Evaluation and never make one. A plain exception has no signature.
    if value is not goldgate.Evaluation:
        with suppress(ValueError):
            found |= parameters(value, name)
    bases = [base.__name__ for base in value.__mro__[1:] if base.__name__ in [*goldgate.__all__, "Exception"]]
    return found | {name: [f"is a {base}" for base in bases]}


def python():
    import goldgate

    found = {}
    for name in goldgate.__all__:
        found |= described(getattr(goldgate, name), name)
    for module, names in IMPORTED.items():
        for name in names:
            found |= described(getattr(import_module(module), name), f"{module}.{name}")
    config = import_module("goldgate.config").load_config()
    resources = typing.get_type_hints(goldgate.Check.prepare)["resources"]
    given = {"config": config, "config.file": config.file, "config.policy": config.policy}
    given |= {"config.file.run": config.file.run, "config.file.policy": config.file.policy}
    for name, value in given.items():
        found |= members(type(value), name)
    return found | members(resources, "resources")


def fields(schema, name, is_input, document=None, within=()):
    """Every field of a JSON Schema by its path, whatever the types on the way are called."""
    document, found = document or schema, {name: []}

    def add(part, path, within=within):
        for key, traits in fields(part, path, is_input, document, within).items():
            known = found.get(key, traits)
            # Of several shapes, a field is required only if every one that has it says so.
            optional = {REQUIRED} if REQUIRED not in known or REQUIRED not in traits else set()
            found[key] = sorted({*known, *traits} - optional)

    if not isinstance(schema, dict):
        return found
    if (reference := schema.get("$ref")) and reference not in within:
        target = document
        for step in reference.split("/")[1:]:
            target = target[step]
        add(target, name, (*within, reference))
    parts = [part for key in ("anyOf", "oneOf", "allOf") for part in schema.get(key, ())]
    parts += [schema[key] for key in ("then", "else") if key in schema]
    for part in [*parts, *schema.get("dependentSchemas", {}).values()]:
        add(part, name)
    for part in [*schema.get("prefixItems", ()), schema.get("items"), schema.get("additionalProperties")]:
        if isinstance(part, dict):
            add(part, f"{name} > *")
    for key, part in schema.get("properties", {}).items():
        add(part, f"{name} > {key}")
        found[f"{name} > {key}"] += [REQUIRED] * (is_input and key in schema.get("required", ()))
    kinds = schema.get("type", [])
    found[name] += [f"may be {kind}" for kind in ([kinds] if isinstance(kinds, str) else kinds)]
    values = [schema["const"]] if "const" in schema else schema.get("enum", ())
    # A format's version moves on; the fixtures show that the old one still opens.
    found[name] += [f"may be {value!r}" for value in values if not str(value).startswith("goldgate.")]
    return found


def routes(openapi):
    found = {}
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {path}"
            found[name] = [f"answers {status}" for status in operation["responses"]]
            for one in operation["parameters"]:
                found |= fields(one["schema"], f"{name} > ?{one['name']}", True, openapi)
                found[f"{name} > ?{one['name']}"] += [REQUIRED] * one["required"]
            for side, body in [("body", operation.get("requestBody", {})), *operation["responses"].items()]:
                for content in body.get("content", {}).values():
                    found |= fields(content["schema"], f"{name} > {side}", side == "body", openapi)
                    found[f"{name} > {side}"] += [REQUIRED] * body.get("required", False)
    return found


def without_prose(schema):
    if isinstance(schema, list):
        return list(map(without_prose, schema))
    if not isinstance(schema, dict):
        return schema
    prose = {key for key in ("description", "title", "summary") if isinstance(schema.get(key), str)}
    return {key: without_prose(value) for key, value in schema.items() if key not in prose}


if __name__ == "__main__":
    root = root_command()
    schemas = {subject: without_prose(printed_schema(root, subject)) for subject in SCHEMAS}
    json.dump({"commands": commands(root), "python": python(), "schemas": schemas}, sys.stdout)
