"""How to tell that a text is in this language."""

WORD = r"[A-Za-z]{2,}"

COMMONEST = frozenset("the and of to is for my please what with that this you it".split())
"""They tell it from another language in the same script."""
