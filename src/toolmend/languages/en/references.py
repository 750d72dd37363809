"""The words with which people point at something, and the names of the fields that it can be in.

Patterns are for lower-case text.
"""

from toolmend.languages.en import numbers

_NTH = rf"(?:{'|'.join(numbers.ORDINALS)}|[1-9]\d?(?:st|nd|rd|th))"
_COUNT = rf"(?:[1-9]\d?|{'|'.join(word for word, count in numbers.CARDINALS.items() if count)})"

NO_NOUNS = """please now then instead again too thanks today tomorrow yesterday and or is was has looks sounds seems
    works will would for to in on out up off with from of by that which""".split()
"""After a pointer, they are not the thing that it names."""

POINTER = rf"""(?<![\w'’-])(?:
    (?P<place>(?<!\bis\ )(?<!\bare\ )(?:over\ )?there(?!['’]s|\ is|\ are)
      | (?:that|this|the\ same)\ (?:place|city|town|area|location))
  | (?:(?:number|no\.|option|item|choice)\ ?\#?|\#)(?P<number>{_COUNT})(?![.,:]\d)
  | (?:(?:(?:the|that)\ )?
        (?:(?P<from_end>{_NTH}|next)[ -](?:(?:to|from)[ -])?(?:the\ )?last|(?P<rank>{_NTH})|(?P<last>last|final))
      | (?P<vague>the\ (?:previous|latest|other|above)(?=\ [a-z])|these|those|(?:(?:all|both)\ of\ )?them)
      | that|this|the\ same|the(?=\ one\b)|\Athe(?=\ [a-z]+\Z)(?P<bare>)
    )(?:\ one|\ (?!(?:{"|".join(NO_NOUNS)})\b)(?P<noun>[a-z]+))?
  | it|him|her
)(?![\w-]|['’](?!s\b))"""
"""A verbose pattern, in ASCII mode. Its groups say what kind of pointer it is, and with none of them it is "that one".

`rank`, `from_end` and `number` hold a numeral, or nothing that counts for "next to last". `first`, `last`, `place` and
`vague` only have to match, and `bare` marks words that are as often a name. `noun` is the thing that is named.
"""

NARROWING_BEFORE = r"\b(?:my|our|his|her|their|its|every|a|one|until|since|due|\w+ed|\w+['’]s) "
NARROWING_AFTER = (
    r" (?:that|which|who|whose|where|with(?:out)?|from|of|under|over|by|among|i|we|\w+ed(?! yet|\W*\Z)"
    r"|(?:in|on)(?! (?:the|that|this|your) (?:list|results?|table)))\b"
)
"""Beside a pointer, they put a condition on it: "my last order", "the first one that shipped"."""

DAY_BEFORE = r"\b(?:for|from|to|on|by) "
"""After these, an ordinal with no noun is a day of the month."""

RELATIVE_BEFORE = r"\b(?:but|besides|after|before|above|below|than|(?<!d )like|through|(?:next|similar|up) to)"
RELATIVE_AFTER = " (?:onwards?|aside)"
RELATIVE = (
    r"\b(?:others?|another|else|rest|remaining|both|starting|backwards?|(?:next|previous) one"
    r"|(?:after|before|above|below) (?:it|that))\b"
)
"""Before it, after it or anywhere, they make what is named a mere landmark: "the one after the second"."""

SORTING = (
    r"\b(?:sort|order(?:ed)? by|rank|revers|alphabet|most\b|least\b|(?<=the )(?!request|guest|suggest)\w{3,}est\b)"
)

VERB_BEFORE = r" (?:the|an?|my|our|it|that|this|them|me|up)\b"
"""The word before one of these is a verb, so that "open the file" does not name a row whose state is `open`."""

GIVING_UP = r"\b(?:i|we) (?:don['’]?t|do not|no longer) (?:want|need)\b"
"""A clause with this picks the thing that it names, to cancel or return it, and does not rule it out."""

DETERMINER = r"\b(?:the|an?|my|our)\b"
"""A clause with one of these speaks of a thing of its own."""

ASSENT = "ok okay yes yeah yep sure great good fine perfect right correct".split()

ANY_THING = "item result option row entry record choice match thing".split()
GENERAL_VERBS = "get list find search query fetch lookup show read create update delete by all for of data".split()

BARE = "id name number key code".split()
"""Alone, they do not say what they identify."""
NAMES = "name title path file filename url uri email username".split()
FREE_TEXT = """text content body message comment note description summary query q search keyword term word phrase
    sentence prompt question answer reply input string str pattern regex command script expression reason subject label
    tag value old new language lang locale thought caption""".split()

AREAS = "city town location area region where place destination to".split()
SPOTS = "address venue country airport station".split()
ORIGINS = "from origin source departure pickup start".split()
NOT_PLACES = "date time day currency account language lang unit type amount count email user".split()
