"""How to tell that a text is in this language."""

WORD = r"[\u3400-\u9fff]"

COMMONEST = frozenset("的 了 是 我 你 请 請 吗 嗎 这 這".split())
"""They tell it from another language in the same script."""
