"""The tools in a JSON file or a Python module. Loading a module runs its code."""

import inspect
import re
import sys
from contextlib import redirect_stdout
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from toolmend.core.errors import InputError
from toolmend.core.tool import DECLARED, Plugin, Tool
from toolmend.files import load_tools
from toolmend.schema.definitions import read_tools

_MODULE = re.compile(r"(?:.*\.py|(?!.*\.(?:jsonl?|ya?ml|toml|txt)$)[^\W\d]\w*(?:\.\w+)*)(?::\w+)?", re.IGNORECASE)


def load_source(source: str) -> Any:
    """A JSON file, `file.py` or `package.module`. The last two take `:name` if only that variable holds the tools."""
    is_module = _MODULE.fullmatch(source) and (source.endswith(".py") or not Path(source).is_file())
    return _module_tools(source) if is_module else load_tools(source)


def _module_tools(source: str) -> Any:
    where, colon, name = source.rpartition(":")
    if not (colon and name.isidentifier()):
        where, name = source, ""
    members = _members(where)
    if name and name not in members:
        raise InputError(f"{where}: has no {name!r}")
    if listed := name or next((one for one in ("tools", "TOOLS") if isinstance(members.get(one), (list, tuple))), ""):
        return members[listed]
    plugins = [one for one in members.values() if isinstance(one, Plugin)]
    taken = [tool for tool, _ in read_tools(plugins)]
    owners = {getattr(tool.function, "__func__", tool.function) for tool in taken}
    tools = [one for one in members.values() if isinstance(one, Tool) and one not in taken]
    tools += [one for one in members.values() if _is_declared(one) and one not in owners]
    return [*plugins, *tools]


def _is_declared(member: Any) -> bool:
    return inspect.isfunction(member) and hasattr(member, DECLARED)


def _members(where: str) -> dict[str, Any]:
    is_file = where.endswith(".py")
    sys.path[:0] = [str(Path(where).resolve().parent if is_file else Path.cwd()), str(Path.cwd())]
    try:
        with redirect_stdout(sys.stderr):
            return vars(_run(where) if is_file else import_module(where))
    except (Exception, SystemExit) as error:
        raise InputError(f"{where}: cannot be imported: {type(error).__name__}: {error}") from None


def _run(path: str) -> ModuleType:
    """Under a name of its own, since the file may be called `json.py`; in `sys.modules`, where annotations resolve."""
    loader = SourceFileLoader("toolmend_source", path)
    module = sys.modules[loader.name] = module_from_spec(spec_from_loader(loader.name, loader))  # type: ignore[arg-type]
    loader.exec_module(module)
    return module
