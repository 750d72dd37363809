"""A language is one folder: it has all that English has, and no words of it stand anywhere else."""

import ast
import pkgutil
import re
import string
from importlib import import_module
from pathlib import Path

import pytest

from toolmend.languages import LANGUAGES, en

FILES = [
    one.name.removeprefix("toolmend.languages.en.") for one in pkgutil.walk_packages(en.__path__, f"{en.__name__}.")
]
each_other_language = pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])


def names_in(code, file):
    module = import_module(f"toolmend.languages.{code}.{file}")
    return {name: value for name, value in vars(module).items() if name.isupper() and not name.startswith("_")}


def fields_of(value):
    if isinstance(value, dict):
        return {key: fields_of(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [fields_of(item) for item in value]
    return {field for _, field, _, _ in string.Formatter().parse(value) if field} if isinstance(value, str) else None


@each_other_language
@pytest.mark.parametrize("file", FILES)
def test_every_language_has_the_names_of_english(code, file):
    assert names_in(code, file).keys() == names_in("en", file).keys()


@each_other_language
@pytest.mark.parametrize("file", [file for file in FILES if file.startswith("wording.")])
def test_a_sentence_has_the_same_fields_in_every_language(code, file):
    assert fields_of(names_in(code, file)) == fields_of(names_in("en", file))


def test_every_name_that_the_source_takes_from_a_language_exists():
    """Files are loaded by name, so a type checker cannot tell."""
    taken = re.compile(rf"(?:language|one|ENGLISH)\.({'|'.join(map(re.escape, FILES))})\.([A-Z][A-Z_0-9]+)\b")
    used = {
        pair for path in Path(en.__file__).parents[2].rglob("*.py") for pair in taken.findall(path.read_text("utf-8"))
    }
    assert used and [(file, name) for file, name in used if name not in names_in("en", file)] == []


def test_no_chinese_word_stands_in_the_source_outside_its_folder():
    """Comments and docstrings may quote an example."""
    source, strays = Path(en.__file__).parents[2], []
    for path in set(source.rglob("*.py")) - set(source.glob("languages/**/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        strays += [f"{path.name}:{one.lineno}" for one in texts if re.search("[\u4e00-\u9ffe]", str(one.value))]
    assert strays == []
