import ast
import subprocess
import sys
from pathlib import Path

import toolmend


def test_type_checkers_see_the_names_that_exist():
    tree = ast.parse(Path(toolmend.__file__).read_text("utf-8"))
    typed = [node.asname for node in ast.walk(tree) if isinstance(node, ast.alias) and node.asname]
    assert sorted(typed) == dir(toolmend)
    assert all(callable(getattr(toolmend, name)) for name in typed)


def test_reviewing_a_sound_call_imports_nothing_heavy():
    program = """
import sys, toolmend
call = {"id": "1", "function": {"name": "ping", "arguments": "{}"}}
assert toolmend.Mender([{"name": "ping"}]).review({"role": "assistant", "tool_calls": [call]}).calls[0].verdict == "run"
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"aiohttp", "click", "cn2an", "numpy", "openai", "pydantic", "rich", "sqlalchemy"}.intersection(loaded)
