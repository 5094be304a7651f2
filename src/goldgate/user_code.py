"""Finds the function that a user named as `module:function` or `path/to/file.py:function`."""

import sys
from collections.abc import Callable
from importlib import import_module
from os.path import basename
from pathlib import Path
from types import ModuleType
from typing import Any

from goldgate.errors import InputError, did_you_mean


def load_function(reference: str, root: Path) -> Callable[..., Any]:
    """Imports from `root`. Raises InputError, whatever the import itself raised."""
    module_name, _, attributes = reference.rpartition(":")
    if not module_name or not attributes:
        raise InputError(f'"{reference}" does not name a function. Write module:function, as in bot:answer.')
    # Cached bytecode is trusted by size and whole seconds, so a quick edit could be measured as the old code.
    was_off, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        found: Any = _import(module_name, root)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{reference}: importing {module_name} from {root} failed: {describe(error)}"
        ) from error
    finally:
        sys.dont_write_bytecode = was_off
    for name in attributes.split("."):
        if not hasattr(found, name):
            raise InputError(
                f'{reference}: {module_name} has no "{attributes}".{did_you_mean(name, dir(found))}'
            )
        found = getattr(found, name)
    if not callable(found):
        raise InputError(f"{reference}: is a {type(found).__name__}, not a function.")
    function: Callable[..., Any] = found
    return function


def name_of_function(function: Callable[..., Any]) -> str:
    """Unlike its address, a function's name is the same in every process."""
    named: Any = function if hasattr(function, "__qualname__") else type(function)
    return f"{getattr(named, '__module__', 'builtins')}:{named.__qualname__}"


def importable_name(function: Callable[..., Any]) -> str | None:
    """`module:function`, where importing that would give this very function."""
    module, name = getattr(function, "__module__", None) or "__main__", getattr(function, "__qualname__", "")
    is_found = module != "__main__" and getattr(sys.modules.get(module), name, None) is function
    return f"{module}:{name}" if is_found else None


def describe(error: BaseException) -> str:
    """The exception and the line that raised it, with no path that differs between machines."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    file = trace.tb_frame.f_code.co_filename if trace else "<unknown>"
    is_users = trace and not file.startswith(("<", str(Path(__file__).parent)))
    place = f" ({basename(file)}:{trace.tb_lineno})" if trace and is_users else ""
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ") + place
    except Exception:  # Its own __str__ is broken.
        return type(error).__name__ + place


def _import(name: str, root: Path) -> ModuleType:
    folders = [root]
    if name.endswith(".py"):
        path = root / name
        if not path.is_file():
            raise FileNotFoundError(f"there is no file {name}")
        folders.append(path.parent)
        name = path.stem
    for folder in map(str, folders):
        if folder not in sys.path:
            sys.path.insert(0, folder)
    own = folders[-1] / f"{name}.py"
    taken = sys.modules.get(name)
    if taken and own.is_file() and getattr(taken, "__file__", None) != str(own):
        return _import_beside(name, own)
    return import_module(name)


def _import_beside(name: str, path: Path) -> ModuleType:
    """For a file whose name belongs to a module that is already loaded, such as select.py."""
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location(f"{name}@{path.parent}".replace(".", "_"), path)
    assert spec and spec.loader
    if spec.name not in sys.modules:
        sys.modules[spec.name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[spec.name])
        except BaseException:
            del sys.modules[spec.name]
            raise
    return sys.modules[spec.name]
