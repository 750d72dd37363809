"""The words that repairs of form go by."""

JOINING = r"\s(?:and|or)\s"
"""Inside a value, they suggest several."""

NOTHING = "none|n/a"

CLEARING = r"\b(?:clear|remov|reset|delet|detach|disabl|un(?:assign|set|link|limited)|no limit)"
"""After "null" in a description, they give it an effect."""

SPELLINGS = {r"(?<=[a-z]{3}[iy])s(?=e|ing|ation)": "z", r"(?<=[a-z]{3})our": "or"}
"""From one region's spelling of a word to another's."""

SHORT_WORDS = frozenset("on no ok up in or id".split())
"""Capitalised, they look like the symbols of elements and units."""

NAME_STARTS = frozenset(
    """add all auto batch bulk cancel check clear close create de delete disable drop dry edit enable fetch find force
    full get hard list make mass no non not open post pre purge put re read remove reset run save search send set show
    soft start stop un undo update write""".split()
)
"""A first word like these belongs to a tool's own name: `force-push` is not the tool `push` of a plugin `force`."""

HEADINGS: dict[str, str] = {}
"""The headings of a docstring, each with the one that Google's style has for it."""
