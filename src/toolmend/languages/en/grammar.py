"""The small words that hold a sentence together. Patterns are for lower-case text."""

STOP_WORDS = frozenset(
    """about above after again also am an and any are aren as at be because been before being between both but by can
    could couldn did didn do does doesn doing don during each either else etc for from further had has have haven
    having he hello her here hers hey hi him his how however if in into is isn it its just kindly let like ll may me
    might mine more most much must my myself need needs no nor not of once only or other our ours own per please quite
    re really same shall she should so some such than thank thanks that the their them then there these they this
    those through to too until us ve very via want wants was wasn we were what when where whether which while who whom
    whose why will with within without won would you your yours""".split()
)

SHARED = frozenset("am an as at do in me no or so was will also per via re ve her".split())
"""Stop words that other languages have too."""

FILLERS = ""
"""The stop words of a script without spaces, as a pattern."""

CONJUNCTIONS = r"\b(?:but|however|because|although|though|then|so)\b(?!-)"
"""They open a new clause, with or without a comma."""

ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "st", "no", "vs", "e.g", "i.e", "a.m", "p.m")
"""Their full stop ends no sentence."""

MONTHS = "january february march april may june july august september october november december".split()
CALENDAR = MONTHS + "monday tuesday wednesday thursday friday saturday sunday".split()
"""They are capitalised like names."""

DENYING = r"n['’]t\b|\b(?:not|no|never|cannot|(?:ca|wo|do|does|did|is|are|was|could|should)nt)\b"
"""They negate something in their clause."""

LACKING = ""
"""They negate too, but as often describe what is sought."""

LEAVING_OUT = (
    r"\b(?:except|without|(?:exclud|ignor)(?:e|ing)|skip(?:ping)?|omit(?:ting)?|leav(?:e|ing) out(?! on)"
    r"|(?:apart|aside) from)\b"
)
"""They take what follows out of a larger whole."""

REJECTING = r"n['’]t\b|\b(?:not|except|instead of|(?:other|rather) than|(?:apart|aside) from|excluding)\b"
"""Right before any value, they rule it out. "No" and "skip" may instead be its label."""

REJECTING_AFTER = r"(?:is|was) (?:wrong|a mistake)\b|excluded\b"
"""Right after a value, they rule it out."""

AND = r"\b(?:and|or|between)\b"

LISTING = ["and", "and also", "&"]
"""Between the last items of a list, all of which are meant."""

PICKING = r"\b(?:(?<!rid |all )of|among|between|one|first|second|last|former|latter|others?|rest|either|only|keep)\b"
"""With one of these, a request may list more things than it is about."""

PREDICATE = r" (?:[a-z]+[^su]s|is|was|has|will|can|may|should)\b(?<!thanks)(?<! pls)"
"""After a value, it makes that the subject of a clause of its own."""

WHOLE = (
    r"\b(?:all|every\w*|each|them|others|rest|(?<!anything )(?:except|excluding|(?:apart|aside) from|other than))\b"
    r"|(?:,|but) not\b"
)
"""They speak of a whole, or take a part out of one."""

NOT_SOUGHT = r"\b(?:as|to|on|with|my|here at|i['’]?m|i am)(?: an?)? @"
"""The name at `@` is more often a form, a recipient or the speaker than what a search is for."""

LEADING = r"\b(?:the|an?|my|our|that|this|to|from|for|on|in|at)\b"
"""They may stand between a word and the value that it governs."""

CORRECTING = r"\b(?:i meant?|sorry|wait(?! for)|actually|oops|correction|(?:make|scratch) (?:it|that)|no(?=[,.!]))\b"
"""They take back a value for the one that follows."""

HINTS = (
    "no|n't|n’t|cant|dont|wont|snt|dnt|arent|never|neither|without|avoid|minus|hide|instead|r than|but|except|exclud"
    "|ignor|skip|omit|leav|apart|aside|wrong|mistake|i mean|sorry|wait|actually|oops|correction|make it|make that"
    "|scratch"
).split("|")
"""Whatever negates or corrects, here or in `choices.py`, holds one of these. They are far quicker to look for."""

FROM = r"\b(?:from|out of|off)\b"
TO = r"\b(?:to|into|onto)\b"
INFINITIVE = r"to (?!(?:the|an?|my|our|his|her|their) )[a-z]+ "
THROUGH = r"\b(?:through|thru|till?|until)\b"
AT = r"\b(?:in|at|near)\b"
ABOVE = r"\b(?:over|above|(?:more|greater|higher) than|at least) @|@ or (?:more|above)\b"
BELOW = r"\b(?:under|below|(?:less|fewer|lower) than|at most) @|@ or (?:less|fewer|below)\b"
"""`@` stands for the number."""
RELATIVE = r"\b(?:as|like|after|before|than|with|besides?) @"
"""The value at `@` only leads to the one that is meant."""
RETURNING = r"\b(?:return(?:ing)?|way back|reverse)\b"
"""The way back, on which "from" and "to" change places."""

ASKING = r"confirm|verify|please (?:provide|tell|let|choose)"
"""They ask without a question mark."""
