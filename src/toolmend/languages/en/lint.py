"""What `lint` looks for in names and descriptions. Patterns ignore case."""

SYNONYMS = ["get fetch retrieve", "search find lookup", "create add", "delete remove", "update edit modify change"]
"""Verbs that do not tell two tools apart."""
DIRECTIONS = "to from by for of in into 2".split()
"""With one of these in a name, the order of its words matters."""
OBSCURE = "arg args param params data value val type mode flag kind option options obj".split()

CLOSED = (
    r"\b(?:(?<!not be )(?<!not )one of(?: the following)?"
    r"|(?:allowed|valid|possible|accepted|supported|available) (?:values|options)"
    r"|(?:options|choices)(?=:| are)|choose from|(?:(?:must|can|should) be|either)(?= ['\"`]))(?: are| is)?:? ?"
)
"""Before a list of all the values that there are."""
OR = r",? (?:or|and) "
OPEN = r"\b(?:e\.g|eg|etc|example|examples|such as|like|including|include)\b"
"""In a list of examples."""
NO_VALUE = ""
"""An item of such a list that is a remark."""
JOINED = r"(?:comma|space|pipe)\W{1,2}(?:separated|delimited)|separated by"

DATE = r"(?:\b(?:date|datetime|birthday|birthdate|dob|deadline)|^date (?:from|to))$"
"""In the words of a name."""
DATE_FORM = r"iso|rfc|unix|epoch|format|natural|relative"
ALTERNATIVE = r"or\b"
