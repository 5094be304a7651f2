"""Builds a target from its table: the key that is present says which kind it is."""

from typing import Any

from goldgate.config import Config
from goldgate.errors import InputError, did_you_mean
from goldgate.plugins import Registry
from goldgate.targets.base import Target

_BUILT_IN = {
    "python": "function.target:FunctionTarget",
    "cmd": "command:CommandTarget",
    "answers": "recorded:RecordedTarget",
    "model": "model:ModelTarget",
    "url": "app:AppTarget",
}
_REGISTRY = Registry("goldgate.targets", _BUILT_IN)


def build_target(table: dict[str, Any], config: Config, place: str) -> Target:
    """A plugin's table names it with `kind`, which is not passed on."""
    keys = [str(table["kind"])] if "kind" in table else [key for key in _BUILT_IN if key in table]
    if len(keys) != 1:
        found = f"has {' and '.join(keys)}" if keys else "names no target"
        raise InputError(f"{place}: {found}. Give exactly one of: {', '.join(_BUILT_IN)}.")
    target_class = _REGISTRY.load(keys[0], Target)
    if target_class is None:
        hint = did_you_mean(keys[0], _REGISTRY.names()) or " Install the package that provides it."
        raise InputError(f'{place}: no kind of target is named "{keys[0]}".{hint}')
    ours = ("kind",) if "kind" in table else ("trace",)
    target = target_class.from_table({k: v for k, v in table.items() if k not in ours}, config, place)
    return target if "kind" in table else traced_if_asked(target, config, table.get("trace", False), place)


def traced_if_asked(target: Target, config: Config, setting: Any = False, place: str = "target") -> Target:
    """`setting` is the target's own `trace`."""
    if setting is False and not config.file.run.trace:
        return target
    from goldgate.targets.traced import traced

    return traced(target, setting, config, place)
