"""The words of time expressions, by kind. The grammar in `when/grammar/` knows the kinds and none of the words.

Each kind has its words with `|` between them, or a table from such lists to their values. A word may be of several
kinds, and spaces and hyphens inside a phrase are interchangeable. Units and parts of the day go by their names in
`when/calendar.py` and `when/clocks.py`. Number words come from `numbers.py`.
"""


def _numbered(words: str, first: int = 1) -> dict[str, int]:
    return {group.strip(): number for number, group in enumerate(words.split(","), first)}


def _with_typos(word: str) -> str:
    """A long word, and the ways to type it with a letter dropped, doubled or swapped with the next."""
    typos = (
        word[:at] + typo + word[at + 2 :]
        for at in range(1, len(word) - 1)
        for typo in (word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at])
    )
    return "|".join(dict.fromkeys((word, *typos)))


_NUMBERS: dict[str, object] = {
    "numeral": {"oh": 0},
    "multiplier": {"hundred and": 100, "thousand and": 1000},
    "ordinal_suffix": "st|nd|rd|th",
    "count": {"a|an": 1, "a couple|a couple of|couple of|couple|a pair of": 2, "a dozen": 12},
    "several": "a few|few|several|some|many",
    "fraction": {"half|half a|half an|a half": 0.5, "a quarter of an|quarter of an": 0.25}
    | {"three quarters of an": 0.75},
    "and_a_half": "and a half|and an half|and half",
}

_UNITS: dict[str, object] = {
    "unit": {
        "second|seconds|sec|secs": "second",
        "minute|minutes|min|mins": "minute",
        "hour|hours|hr|hrs|h": "hour",
        "business day|business days|working day|working days|work day|work days|workday|workdays|weekdays": "workday",
        "day|days|calendar day|calendar days|night|nights": "day",
        "week|weeks|wk|wks|calendar week|calendar weeks": "week",
        "month|months|mo|mos|mth|mths|calendar month|calendar months": "month",
        "quarter|quarters|qtr|qtrs": "quarter",
        "half|half year": "half",
        "year|years|yr|yrs|calendar year|calendar years": "year",
    },
    "whole_units": {
        "|".join(f"{kind} {name}s" for kind in ("full", "whole", "complete", "completed")): unit
        for name, unit in (("week", "week"), ("month", "month"), ("quarter", "quarter"), ("year", "year"))
    },
    "night": "night|nights",
    "plural": "seconds|minutes|hours|days|weeks|months|quarters|years",
    "length": {"three quarters": (3, "quarter")},
    "units": {"fortnight|fortnights": (2, "week"), "decade|decades": (10, "year")},
    "year_prefix": "year|calendar year|cy",
    "year_mark": "ad|a.d.",
    "decade_mark": "s|'s",
    "part_prefix": {
        "q|quarter": "quarter",
        "h": "half",
        "week|cw|wk|calendar week|week number|week no.|week #": "week",
    },
    "part_suffix": {"q": "quarter"},
    "week_of": "week commencing|week beginning|w/c|week starting|week starting on|week containing",
}

_DAYS: dict[str, object] = {
    "month": _numbered(
        "january|jan|jan., february|feb|feb., march|mar|mar., april|apr|apr., may, june|jun|jun.,"
        "july|jul|jul., august|aug|aug., september|sep|sept|sep.|sept., october|oct|oct., november|nov|nov.,"
        "december|dec|dec."
    )
    | {_with_typos("january"): 1, _with_typos("february"): 2}
    | _numbered(",".join(map(_with_typos, ("september", "october", "november", "december"))), 9),
    "weekday": _numbered(
        "monday|mon|mon., tuesday|tue|tues|tue.|tues., wednesday|wed|weds|wed., thursday|thu|thur|thurs|thu.|thurs.,"
        "friday|fri|fri., saturday|sat|sat., sunday|sun|sun.",
        0,
    )
    | _numbered(",".join(map(_with_typos, ("tuesday", "wednesday", "thursday"))))
    | {_with_typos("saturday"): 5, "wensday": 2},
    "weekdays": _numbered("mondays, tuesdays, wednesdays, thursdays, fridays, saturdays, sundays", 0),
    "first_name": "april|june|august|may|jan",
    "greeting": "ask|tell|with|thank|thanks|dear|hi|hello|ms|mrs|mr|dr|named|cc|name is|talk to|speak to",
    "homonym": "may|march|mar|mar.|jan|dec|sat|sat.|sun|sun.|wed|wed.|mon|second|first|third",
    "days_of_week": {"weekend|week end|wkend": (5, 2), "work week|working week|workweek|business week": (0, 5)},
    "relative": {
        "today|todays|current date|today's date|the current date|this day": ("day", 0),
        f"{_with_typos('tomorrow')}|tomorrows|tmr|tmw|tomoro|tmrw|tommorow|tomo": ("day", 1),
        f"{_with_typos('yesterday')}|yesterdays|yday|y'day": ("day", -1),
    },
    "dependent": {"that day|same day": ("day", 0), "same week": ("week", 0), "same month": ("month", 0)}
    | {"same quarter": ("quarter", 0)},
    "relative_part": {"tonight|tonite": (0, "night"), "last night": (-1, "night")},
    "now": "now|from now|right now|just now|at the moment|at present|at this time|present",
    "same_time": "this time|this date|same date|same time",
    "to_date": "to date|till date|so far|thus far|to the present",
    "unit_to_date": {"ytd": "year", "qtd": "quarter", "mtd": "month", "wtd": "week"},
    "unit_end": {
        "eod|cob|end of day|end of the day|close of business|end of business|close of play|end of play": "day",
        "eow": "week",
        "eom|month end": "month",
        "eoq|quarter end": "quarter",
        "eoy|year end": "year",
    },
}

_CLOCKS: dict[str, object] = {
    "meridiem": {"am|a.m.|a.m|a m|a. m.|in the am": False, "pm|p.m.|p.m|p m|p. m.|in the pm": True},
    "letter": {"a": False, "p": True},
    "hour_mark": {"o'clock|o\"clock|oclock|o clock|o' clock|ish|-ish": False},
    "hour_letter": "h|hrs",
    "named_hour": {"noon|noonish|noon ish|midday|mid day|noontime": 12, "midnight|mid night": 24},
    "minutes": {"half": 30, "quarter|a quarter": 15, "three quarters": 45},
    "minutes_past": "past|after",
    "minutes_to": "to|till|before|of",
    "day_part": {
        "morning|early morning|mid morning|late morning": "morning",
        "lunchtime|lunch time": "midday",
        "afternoon|early afternoon|mid afternoon|late afternoon": "afternoon",
        "evening|early evening|late evening": "evening",
        "night|late night": "night",
    },
}

_RELATIONS: dict[str, object] = {
    "shift": {
        "this|current|present": 0,
        "next|nxt|following|coming|upcoming|this coming|this upcoming|this next": 1,
        "last|previous|prev|prior|past|preceding|this past|this last|just gone": -1,
    },
    "nearest": {"coming|upcoming|this coming|this upcoming": 1, "past|this past": -1},
    "rolling": {
        "last|past|previous|prev|prior|preceding|trailing|recent|most recent|latest|this past|rolling": -1,
        "next|coming|upcoming|following": 1,
    },
    "mostly_rolling": "past|trailing|recent|rolling",
    "end_most": {"first": 1, "last|final|latter": -1},
    "edge": {"beginning of|start of": 1, "end of|close of|end-": -1},
    "third": {"early|early in|earlier in": 0, "mid|middle of": 1, "late|late in|later in": 2},
    "rest": "rest of|remainder of|remaining days of|remaining days in|balance of|remaining|later",
    "so_far": "earlier",
    "away": {"ago|back|earlier": -1, "later|hence|from now": 1},
    "from_then": "earlier|later",
    "comparison": "more than|less than|over|under|at least|at most|older than|fewer than",
    "aged": {"older than": "before", "newer than": "since"},
    "ending": "ending|ending on|ended|ended on|up to|leading up to",
    "counted": {"before|prior to|ahead of|earlier than": -1, "after|from|following|later than": 1},
    "in": "in|after|in about|in around|in another",
    "within": "within|in the space of",
    "for": "for|lasting|during",
    "from": "from|starting|starting from|starting at|starting on|beginning|beginning on|since",
    "since": "since",
    "between": "between",
    "and": "and|&",
    "or": "or|vs|vs.|versus",
    "to": "to|till|til|until|untill|through|thru|through to|up to|up until|up to and including|and ending|ending"
    "|and ending on|ending on|all the way to|all the way through|right through|-|--|~|~~|..|->|→",
    "dash": "-|/|.",
    "slash": "/",
    "bound": {
        "before|prior to|earlier than|less than|sooner than|older than|but before|pre|pre-": "before",
        "by|until|till|til|untill|through|thru|up to|up until|up to and including|no later than|not later than"
        "|on or before"
        "|in or before|at or before|as late as|ending|ending on|before or on|< =|ending with|before or in"
        "|not after|but not after|but no later than|not beyond|on/before|equal to or before": "until",
        "after|later than|greater than|newer than|more recent than|beyond|post-": "after",
        "since|starting|starting from|starting on|starting at|starting in|starting with|beginning|beginning on"
        "|beginning in|beginning from|on or after|in or after|at or after|no earlier than|not before|as early as"
        "|after or on|> =|after or in|no sooner than|not sooner than|not earlier than|not until|not till"
        "|on/after|equal to or after|as far back as": "since",
    },
    "bound_after": {
        "or earlier|and earlier|at the latest|at the very latest|or sooner"
        "|or older|and older|or prior|and prior": "until",
        "or later|and later|onwards|onward|and beyond|at the earliest|and above|or above|or greater"
        "|or newer|and newer|going forward|or any day after|or any time after": "since",
    },
    "onward": "on|forward|forwards",
}

_RECURRING = {
    "daily|nightly|every weekday|each weekday": "day",
    "weekly|biweekly|fortnightly": "week",
    "monthly": "month",
} | {"yearly|annually": "year"}
_POSSESSIVES = "my|our|your|his|her|their|its"
_NOT_OF_CLOCKS = "priced|capped|valued|look|looking"
_RECORDS = "revenue|sales|report|reports|budget|results|earnings|figures|expenses|forecast|taxes|tax return"

_GLUE: dict[str, object] = {
    "the": "the",
    "filler": "more|entire|whole|full|exactly|calendar|complete|sharp|or so|local time|my time|our time",
    "link": "at|@|on|in|of|for|from|as of|throughout|during|around|about|approximately|,|'s|sometime|circa"
    "|some time|any time|anytime|say|maybe|perhaps|ideally|preferably|probably|roughly",
    "pause": ":|·|•|time:",
    "at": "at|@|around|approximately",
    "about": "around|approximately|circa|roughly",
    "on": "on",
    "of": "of",
    "among": "of|in|from",
    "owner": "'s",
    "comma": ",",
    "apostrophe": "'",
    "bracket": "(",
    "close": ")",
    "plain": "with|please|if|so|then|instead|works|is|was|would|will|ok|but|too|as|i|we|when"
    "|only|near|outside|because|though|thanks|there|here|you|he|she|they|it|can|could|suits|sounds|unless",
    "label": "order|invoice|ticket|number|no.|id|version|room|flight|code|account|ref|tracking|serial|case|model|size",
    "score": "rated|rating|score|scored|odds|odds are|ratio|ratio is|ratio of|score was|score is|apartment|apt"
    "|suite|sku|page|step|size",
    "not_of_clocks": _NOT_OF_CLOCKS,
    "measure": "dollars|usd|euros|eur|pounds|people|persons|guests|adults|items|units|times|percent|miles|km|kg|stars"
    "|points|rows|records|words|tickets|seats|rooms|cups|cup|inch|inches|of them|of us|out of|degrees|million"
    "|billion|k",
    "ranked": "one|option|choice|item|row|result|floor|avenue|ave|street|place|time|page|line|attempt|try|grade"
    "|edition"
    "|anniversary|birthday|percentile|order|flight|hotel|round|step|position|party",
    "every": "every|each|every other",
    "recurring": _RECURRING | {"weekdays": "day"},
    "possessive": _POSSESSIVES,
    "determiner": "that",
    "record": _RECORDS,
    "word": "|".join([*_RECURRING, _POSSESSIVES, "that", _RECORDS, _NOT_OF_CLOCKS, "forward|forwards"]),
    "unread": "penultimate|alternate|tail|bc|b.c.|bce|closest|nearest|fiscal|fy|financial|academic|orthodox"
    "|eve of|turn of|part of|portion of|bulk of|run up to|lead up to|midweek|mid week"
    "|w/e|same period|ramadan|diwali|hanukkah|passover|eid",
    "season": "spring|summer|autumn|winter|season|semester|century",
    # Set phrases in which a word about time names none. Names of things ("Sunday roast") are too many to list.
    "idiom": "good morning|good afternoon|good evening|good night|good day|nice day|great day|good weekend|nice weekend"
    "|great weekend|happy new year|merry christmas|up to date|day to day|per day|per night|how many hours|how many days"
    "|what day|which day|for now|now that|this second|a second time|first thing|last minute|24 hour|the sun|i am|'m"
    "|may i|may be|may not|may have|may also|may want|may need|may or may not",
}

# After an article or "be" these say nothing of when: the signed copy, it must be signed.
_PARTICIPLES = (
    "paid|sent|spent|bought|left|made|sold|met|happened|shipped|ordered|placed|received|worked|arrived|returned"
    "|submitted|signed|charged|delivered|called|failed|dated|filed|created|finished|resigned|joined|completed|admitted"
)

WORDS = _NUMBERS | _UNITS | _DAYS | _CLOCKS | _RELATIONS | _GLUE

PAST = (
    "was|were|did|didn|had|already|went|came|got|took|saw|ran|born|logs|sales|revenue|history|statement|"
    "spoke|wrote|broke|fell|flew|drove|ate|gave|began|forgot|froze|woke|stole|threw|rang|grew|lost|won(?!')|"
    + "|".join(rf"{word}(?<!the {word})(?<!my {word})(?<!be {word})(?<!\ba {word})" for word in _PARTICIPLES.split("|"))
)
"""Words that put a sentence in the past, so that "on Friday" is the Friday before."""
FUTURE = (
    "will|ll|book|schedule|reserve|remind|plan|planning|move|reschedule|due|going|upcoming|forecast|let|shall"
    "|leaving|arrange|postpone|appointment|reservation|available|set"
)
VARIANTS = ("’‘–—―−－〜İ", "''-----~i")
"""Characters, and the ones that `WORDS` has in their place."""
IDIOMS = ""
"""A pattern for text that only looks like time, in a script without spaces."""
CONTESTED = ""
"""Likewise, for a character that may open an expression or end the word before it. Both readings are listed."""
QUALIFIED = (
    r"(?:(?<=[a-z]ian )|(?<=[a-z]ese )|(?<=[a-z]{3}ish )|(?<=[a-z]can )(?<![Aa]merican ))"
    r"(?i:thanksgiving|easter|christmas|new year|(?:mother|father|independence|labou?r)'?s? day)"
    r"|(?<=\b[Aa]ny )(?i:(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
)
"""Matches, in the text as written, where an expression begins to which the word before it gives another meaning."""
MOVED = (
    r"\b(?:(?:mov|reschedul|postpon|chang)(?:e[ds]?|ing)|(?:push|switch|bump)(?:ed)?|shifted|defer(?:red)?|brought)\b"
    r"(?:(?!\bto\b)[^,.;]){0,40}$"
)
"""Just before "from one time to another", it makes two times of them, and not a range."""
NOT_IN_TIMES = ("dozen", "grand")
"""Number words that are never part of a time."""
NUMBER_MARKS = ""
"""Characters that say what the digits before them are, so that those belong to no longer figure."""
