"""What the import contracts cannot see: calls that read the clock or a file through a harmless import."""

import ast
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
IMPURE_METHODS = {"now", "today", "utcnow"}
IMPURE_FUNCTIONS = {"open", "print", "input"}


def is_impure(call):
    match call.func:
        case ast.Attribute(attr="astimezone"):
            return not call.args  # It would take the machine's zone.
        case ast.Attribute(attr=name):
            return name in IMPURE_METHODS
        case ast.Name(id=name):
            return name in IMPURE_FUNCTIONS
    return False


def test_the_pure_layers_read_no_clock_and_open_no_file():
    contracts = tomllib.loads((ROOT / "layers.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    (pure,) = (one["source_modules"] for one in contracts if "time" in one.get("forbidden_modules", ()))
    homes = [ROOT / "src" / name.replace(".", "/") for name in pure]
    files = [file for home in homes for file in (home.rglob("*.py") if home.is_dir() else [home.with_suffix(".py")])]
    calls = [
        (file, node)
        for file in files
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call)
    ]
    assert calls
    assert [f"{file}:{call.lineno}" for file, call in calls if is_impure(call)] == []
