"""How numbers are written. Patterns are for lower-case text."""

from toolmend.languages.en import grammar

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_RANKS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_MONTH = r"\b(?:{}|sept)\b".format("|".join(f"{name[:3]}(?:{name[3:]})?" for name in grammar.MONTHS))

CARDINALS = {word: at for at, word in enumerate(_SMALL)} | {word: 10 * at for at, word in enumerate(_TENS, 2)}
CARDINALS["fourty"] = 40
ORDINALS = {word: at for at, word in enumerate(_RANKS, 1)} | {"thirtieth": 30}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "lakh": 10**5, "million": 10**6}
SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
"""Only right after digits."""
SCALES_WITH_TENTHS = ""
"""After these, a last digit counts in the next place down."""
NEVER_LAST: list[str] = []
"""They are a number by themselves or before a scale, but never end a longer one."""
UNITS_WITH_TENTHS = ""
"""The same for units, as a pattern that also takes the digits: the tenths in one group, the hundredths in the next."""
IMPLIED = {"twice": 2, "double": 2, "couple": 2, "pair": 2, "both": 2, "triple": 3, "quarter": 0.25}
IMPLIED |= {"third": 1 / 3, "thirds": 1 / 3, "quarters": 0.25}
IMPLIED |= {"pi": 3.141592653589793, "π": 3.141592653589793}
"""Words from which a model may take a number, although they state none."""

ONE = r"\ban?\b"
"""It means 1 before a scale or a unit."""
HALF = r"\bhalf(?: an?)?\b"
AND_A_HALF = " and a half"
JOINER = "[ -]| and "
"""Between the words of one number."""
POINT = " point "
MINUS = r"\b(?:negative|(?<=\b(?:to|of|is|at) )minus) "
HINTS = ["half", "negative"]
"""The words with which `HALF` and `MINUS` may open a number. They are far quicker to look for than the patterns."""
ORDINAL_BEFORE = ""
ORDINAL_AFTER = r"(?:st|nd|rd|th)\b"
TENTHS = ""
"""After a number, it makes a share of it."""

NO_AMOUNT_BEFORE = rf"{_MONTH}\.? (?:\d\d?(?:,| and| to| or) )?"
NO_AMOUNT_AFTER = rf" ?(?:[ap]\.?m\b|o'clock)| {_MONTH}|[- ]way\b"
"""Beside these, a number is a day, an hour, part of a word or only a rough figure."""

ANOTHER = r"\b(?:(?:and|plus) (?:an?|my|our)|another|one (?:more|less|fewer|extra))\b"
"""It adds one to a count, or takes one away."""
CHANGE = (
    r"\b(?:up|down|(?:rais|[id][ne]creas|lower|reduc|cut|drop|bump|boost|extend|shorten|grow)\w*)\b[^,.;]* by @"
    r"|\b(?:another|extra|additional) @|@ (?:more|less|fewer)\b(?! than| or less)"
)
"""The number at `@` is a difference."""
BOUND = r"\b(?:more|less|fewer) than \d"
"""More than 5 is at least 6."""
COMPANY = (
    r"\b(?:me|myself)(?:, (?:my |our )?\w+){0,6},? (?:and|plus) (?!then\b|i\b)|\band (?:me|myself)\b|\bmy \w+ and i\b"
    r"|, (?:his|her) \w+,? and (?:his|her|their)\b"
)
"""Someone and others, who can be counted."""
