import re
import sys

import pytest

import toolmend.review.mender  # noqa: F401
from toolmend.core.patterns import LazyPattern


def test_a_pattern_is_compiled_only_when_it_is_used():
    broken = LazyPattern("(")
    with pytest.raises(re.error):
        broken.search("text")


def test_it_gives_what_a_compiled_pattern_gives():
    lazy, text = LazyPattern("[a-c]+", re.IGNORECASE), "1 AB 2 c"
    assert lazy.match(text) is None
    assert lazy.fullmatch(text, 2, 4)[0] == lazy.search(text)[0] == "AB"
    assert lazy.findall(text) == [found[0] for found in lazy.finditer(text)] == ["AB", "c"]
    assert lazy.split(text) == ["1 ", " 2 ", ""]
    assert lazy.sub("-", text) == "1 - 2 -"


def test_every_lazy_pattern_compiles():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("toolmend.")]
    patterns = [value for module in modules for value in vars(module).values() if isinstance(value, LazyPattern)]
    assert len(patterns) > 100
    for lazy in patterns:
        re.compile(lazy.pattern, lazy.flags)
