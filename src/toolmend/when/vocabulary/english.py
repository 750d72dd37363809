"""English."""

from toolmend.when.calendar import DAY, HALF, HOUR, MINUTE, MONTH, QUARTER, SECOND, WEEK, WORKDAY, YEAR, Length
from toolmend.when.clocks import DayPart
from toolmend.when.holidays import (
    FATHERS_DAY,
    MOTHERS_DAY,
    THANKSGIVING,
    days_after,
    easter,
    fixed,
    lunar,
    weekday_on_or_after as floating,
)
from toolmend.when.vocabulary import Vocabulary, Words, numbered, utc, with_slips

_MORNING, _AFTERNOON, _EVENING, _NIGHT = DayPart(4, 12, 1.1), DayPart(12, 18), DayPart(17, 22), DayPart(18, 26)
_PACIFIC, _MOUNTAIN, _CENTRAL, _EASTERN = (f"America/{city}" for city in "Los_Angeles Denver Chicago New_York".split())


def _day_of(names: str) -> str:
    """Each name with and without its apostrophe, followed by "day"."""
    return "|".join(f"{name}{ending} day" for name in names.split("|") for ending in ("", "s", "'s", "s'"))


_NUMBERS: Words = {
    "numeral": {"zero|oh": 0}
    | numbered("one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen")
    | numbered("fifteen, sixteen, seventeen, eighteen, nineteen", 15)
    | numbered("twenty, thirty, forty|fourty, fifty, sixty, seventy, eighty, ninety", 20, 10),
    "multiplier": {"hundred|hundred and": 100, "thousand|thousand and": 1000},
    "ordinal": numbered("first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth")
    | numbered("thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth, twentieth", 13)
    | {"thirtieth": 30},
    "ordinal_suffix": "st|nd|rd|th",
    "count": {"a|an": 1, "a couple|a couple of|couple of|couple|a pair of": 2, "a dozen": 12},
    "several": "a few|few|several|some|many",
    "fraction": {"half|half a|half an|a half": 0.5, "a quarter of an|quarter of an": 0.25}
    | {"three quarters of an": 0.75},
    "and_a_half": "and a half|and an half|and half",
}

_UNITS: Words = {
    "unit": {
        "second|seconds|sec|secs": SECOND,
        "minute|minutes|min|mins": MINUTE,
        "hour|hours|hr|hrs|h": HOUR,
        "business day|business days|working day|working days|work day|work days|workday|workdays|weekdays": WORKDAY,
        "day|days|calendar day|calendar days|night|nights": DAY,
        "week|weeks|wk|wks|calendar week|calendar weeks": WEEK,
        "month|months|mo|mos|mth|mths|calendar month|calendar months": MONTH,
        "quarter|quarters|qtr|qtrs": QUARTER,
        "half|half year": HALF,
        "year|years|yr|yrs|calendar year|calendar years": YEAR,
    },
    "whole_units": {
        "|".join(f"{kind} {name}s" for kind in ("full", "whole", "complete", "completed")): unit
        for name, unit in (("week", WEEK), ("month", MONTH), ("quarter", QUARTER), ("year", YEAR))
    },
    "night": "night|nights",
    "plural": "seconds|minutes|hours|days|weeks|months|quarters|years",
    "length": {"three quarters": Length.of(3, QUARTER)},
    "units": {"fortnight|fortnights": (2, WEEK), "decade|decades": (10, YEAR)},
    "year_prefix": "year|calendar year|cy",
    "year_mark": "ad|a.d.",
    "decade_mark": "s|'s",
    "part_prefix": {"q|quarter": QUARTER, "h": HALF, "week|cw|wk|calendar week|week number|week no.|week #": WEEK},
    "part_suffix": {"q": QUARTER},
    "week_of": "week commencing|week beginning|w/c|week starting|week starting on|week containing",
}

_DAYS: Words = {
    "month": numbered(
        "january|jan|jan., february|feb|feb., march|mar|mar., april|apr|apr., may, june|jun|jun.,"
        "july|jul|jul., august|aug|aug., september|sep|sept|sep.|sept., october|oct|oct., november|nov|nov.,"
        "december|dec|dec."
    )
    | {with_slips("january"): 1, with_slips("february"): 2}
    | numbered(",".join(map(with_slips, ("september", "october", "november", "december"))), 9),
    "weekday": numbered(
        "monday|mon|mon., tuesday|tue|tues|tue.|tues., wednesday|wed|weds|wed., thursday|thu|thur|thurs|thu.|thurs.,"
        "friday|fri|fri., saturday|sat|sat., sunday|sun|sun.",
        0,
    )
    | numbered(",".join(map(with_slips, ("tuesday", "wednesday", "thursday"))))
    | {with_slips("saturday"): 5, "wensday": 2},
    "weekdays": numbered("mondays, tuesdays, wednesdays, thursdays, fridays, saturdays, sundays", 0),
    "first_name": "april|june|august|may|jan",
    "greeting": "ask|tell|with|thank|thanks|dear|hi|hello|ms|mrs|mr|dr|named|cc|name is|talk to|speak to",
    "homonym": "may|march|mar|mar.|jan|dec|sat|sat.|sun|sun.|wed|wed.|mon|second|first|third",
    "days_of_week": {"weekend|week end|wkend": (5, 2), "work week|working week|workweek|business week": (0, 5)},
    "relative": {
        "today|todays|current date|today's date|the current date|this day": (DAY, 0),
        f"{with_slips('tomorrow')}|tomorrows|tmr|tmw|tomoro|tmrw|tommorow|tomo": (DAY, 1),
        f"{with_slips('yesterday')}|yesterdays|yday|y'day": (DAY, -1),
    },
    "dependent": {"that day|same day": (DAY, 0), "same week": (WEEK, 0), "same month": (MONTH, 0)}
    | {"same quarter": (QUARTER, 0)},
    "relative_part": {"tonight|tonite": (0, _NIGHT), "last night": (-1, _NIGHT)},
    "now": "now|from now|right now|just now|at the moment|at present|at this time|present",
    "same_time": "this time|this date|same date|same time",
    "to_date": "to date|till date|so far|thus far|to the present",
    "unit_to_date": {"ytd": YEAR, "qtd": QUARTER, "mtd": MONTH, "wtd": WEEK},
    "unit_end": {
        "eod|cob|end of day|end of the day|close of business|end of business|close of play|end of play": DAY,
        "eow": WEEK,
        "eom|month end": MONTH,
        "eoq|quarter end": QUARTER,
        "eoy|year end": YEAR,
    },
    "holiday": {
        f"{_day_of('new year')}|new year|new year's|new years": fixed(1, 1),
        "new year's eve|new years eve|new year eve": fixed(12, 31),
        f"{_day_of('martin luther king|martin luther king jr|martin luther king jr.|mlk')}": floating(0, 1, 15),
        "australia day": fixed(1, 26),
        "groundhog day|groundhogs day": fixed(2, 2),
        f"{_day_of('valentine|st valentine|st. valentine')}|valentine's": fixed(2, 14),
        f"{_day_of('president')}|washington's birthday": floating(0, 2, 15),
        _day_of("women|international women"): fixed(3, 8),
        _day_of("st patrick|st. patrick|saint patrick|st paddy"): fixed(3, 17),
        f"{_day_of('april fool')}|april fools": fixed(4, 1),
        "earth day": fixed(4, 22),
        _day_of("st george|st. george|saint george"): fixed(4, 23),
        "anzac day": fixed(4, 25),
        f"may day|{_day_of('international worker')}": fixed(5, 1),
        "cinco de mayo": fixed(5, 5),
        _day_of("mother"): MOTHERS_DAY,
        "memorial day": floating(0, 5, 25),
        _day_of("father"): FATHERS_DAY,
        "juneteenth": fixed(6, 19),
        "canada day": fixed(7, 1),
        "independence day": fixed(7, 4),
        "bastille day": fixed(7, 14),
        "labor day|labour day": floating(0, 9, 1),
        "columbus day": floating(0, 10, 8),
        "halloween|halloween day": fixed(10, 31),
        _day_of("all saint"): fixed(11, 1),
        _day_of("all soul"): fixed(11, 2),
        "guy fawkes day|guy fawkes night|bonfire night": fixed(11, 5),
        f"{_day_of('veteran|single')}|remembrance day": fixed(11, 11),
        _day_of("st andrew|st. andrew|saint andrew"): fixed(11, 30),
        "thanksgiving|thanksgiving day": THANKSGIVING,
        "black friday": days_after(THANKSGIVING, 1),
        "cyber monday": days_after(THANKSGIVING, 4),
        "christmas eve|xmas eve": fixed(12, 24),
        "christmas|christmas day|xmas|xmas day": fixed(12, 25),
        "boxing day": fixed(12, 26),
        "mardi gras|shrove tuesday|pancake day": days_after(easter, -47),
        "ash wednesday": days_after(easter, -46),
        "palm sunday": days_after(easter, -7),
        "maundy thursday|holy thursday": days_after(easter, -3),
        "good friday": days_after(easter, -2),
        "holy saturday|easter saturday": days_after(easter, -1),
        "easter|easter day|easter sunday": easter,
        "easter monday": days_after(easter, 1),
        "ascension day": days_after(easter, 39),
        "pentecost|whit sunday": days_after(easter, 49),
        "whit monday": days_after(easter, 50),
        "trinity sunday": days_after(easter, 56),
        "chinese new year|chinese new year's day|lunar new year|spring festival": lunar(1, 1),
        "dragon boat festival": lunar(5, 5),
        "mid autumn festival": lunar(8, 15),
    },
}

_CLOCKS: Words = {
    "meridiem": {"am|a.m.|a.m|a m|a. m.|in the am": False, "pm|p.m.|p.m|p m|p. m.|in the pm": True},
    "letter": {"a": False, "p": True},
    "hour_mark": {"o'clock|o\"clock|oclock|o clock|o' clock|ish|-ish": False},
    "hour_letter": "h|hrs",
    "named_hour": {"noon|noonish|noon ish|midday|mid day|noontime": 12, "midnight|mid night": 24},
    "minutes": {"half": 30, "quarter|a quarter": 15, "three quarters": 45},
    "minutes_past": "past|after",
    "minutes_to": "to|till|before|of",
    "day_part": {
        "morning|early morning|mid morning|late morning": _MORNING,
        "lunchtime|lunch time": DayPart(11, 14),
        "afternoon|early afternoon|mid afternoon|late afternoon": _AFTERNOON,
        "evening|early evening|late evening": _EVENING,
        "night|late night": _NIGHT,
    },
    # People write PST all year round, so each standard time is also read as its region's.
    "zone": {
        "utc|gmt|zulu|greenwich mean time": (utc(0),),
        "pt|pacific|pacific time|west coast time": (_PACIFIC,),
        "mt|mountain time": (_MOUNTAIN,),
        "ct|central time|chicago time": (_CENTRAL,),
        "et|eastern|eastern time|east coast time|new york time": (_EASTERN,),
        "pst|pacific standard time": (utc(-8), _PACIFIC),
        "mst|mountain standard time": (utc(-7), _MOUNTAIN),
        "cst|central standard time": (utc(-6), _CENTRAL, utc(8)),
        "est|eastern standard time": (utc(-5), _EASTERN),
        "pdt|pacific daylight time": (utc(-7),),
        "mdt|mountain daylight time": (utc(-6),),
        "cdt|central daylight time": (utc(-5),),
        "edt|eastern daylight time": (utc(-4),),
        "london time|uk time": ("Europe/London",),
        "bst": (utc(1),),
        "cet": (utc(1), "Europe/Paris"),
        "paris time|berlin time": ("Europe/Paris",),
        "cest": (utc(2),),
        "eet": (utc(2), "Europe/Athens"),
        "ist|india time": (utc(5.5),),
        "beijing time|china time|shanghai time|hong kong time|singapore time|hkt|sgt": (utc(8),),
        "jst|kst|tokyo time|japan time": (utc(9),),
        "aest": (utc(10), "Australia/Sydney"),
        "aedt": (utc(11),),
        "sydney time|melbourne time": ("Australia/Sydney",),
        "auckland time|new zealand time": ("Pacific/Auckland",),
        "dubai time": (utc(4),),
        "moscow time|msk": (utc(3),),
    },
}

_RELATIONS: Words = {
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
    "daily|nightly|every weekday|each weekday": DAY,
    "weekly|biweekly|fortnightly": WEEK,
    "monthly": MONTH,
} | {"yearly|annually": YEAR}
_POSSESSIVES = "my|our|your|his|her|their|its"
_NOT_OF_CLOCKS = "priced|capped|valued|look|looking"
_RECORDS = "revenue|sales|report|reports|budget|results|earnings|figures|expenses|forecast|taxes|tax return"

_GLUE: Words = {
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
    "recurring": _RECURRING | {"weekdays": DAY},
    "possessive": _POSSESSIVES,
    "determiner": "that",
    "record": _RECORDS,
    "word": "|".join([*_RECURRING, _POSSESSIVES, "that", _RECORDS, _NOT_OF_CLOCKS, "forward|forwards"]),
    "unread": "penultimate|alternate|tail|bc|b.c.|bce|closest|nearest|fiscal|fy|financial|academic|orthodox"
    "|eve of|turn of|part of|portion of|bulk of|run up to|lead up to|midweek|mid week"
    "|w/e|same period|ramadan|diwali|hanukkah|passover|eid",
    "season": "spring|summer|autumn|winter|season|semester|century",
    "idiom": "up to date|out of date|good morning|good afternoon|good evening|good night|great weekend|nice weekend"
    "|good weekend|happy new year|merry christmas|day to day|this second|'m|per day|per night|how many hours"
    "|how many days|what day|which day"
    "|good day|nice day|great day|usa today|for now|now that|may i|may or may not|the sun|tgi friday|tgi fridays"
    "|sunday school|sunday times|sunday roast|24 hour|may be|may not|may have"
    "|may also|may need|may want|may take|a second time|first name|last name|first class|second hand|last minute"
    "|my last|these days|that one|this one|which one|lovely weekend|wonderful weekend|enjoy your weekend"
    "|enjoy the weekend|happy monday|happy friday|monday.com|christmas tree|easter egg|midnight blue"
    "|i am|first thing|this day and age|quarter final|same day delivery|same day shipping"
    "|next day delivery|next day shipping",
}

# After an article or "be" these say nothing of when: the signed copy, it must be signed.
_PARTICIPLES = (
    "paid|sent|spent|bought|left|made|sold|met|happened|shipped|ordered|placed|received|worked|arrived|returned"
    "|submitted|signed|charged|delivered|called|failed|dated|filed|created|finished|resigned|joined|completed|admitted"
)

ENGLISH = Vocabulary(
    _NUMBERS | _UNITS | _DAYS | _CLOCKS | _RELATIONS | _GLUE,
    past="was|were|did|didn|had|already|went|came|got|took|saw|ran|born|logs|sales|revenue|history|statement|"
    "spoke|wrote|broke|fell|flew|drove|ate|gave|began|forgot|froze|woke|stole|threw|rang|grew|lost|won(?!')|"
    + "|".join(
        rf"{word}(?<!the {word})(?<!my {word})(?<!be {word})(?<!\ba {word})" for word in _PARTICIPLES.split("|")
    ),
    future="will|ll|book|schedule|reserve|remind|plan|planning|move|reschedule|due|going|upcoming|forecast|let|shall"
    "|leaving|arrange|postpone|appointment|reservation|available|set",
    clause_break="and|but|so|then|because|while|when|if",
    qualified=r"(?:(?<=[a-z]ian )|(?<=[a-z]ese )|(?<=[a-z]{3}ish )|(?<=[a-z]can )(?<![Aa]merican ))"
    r"(?i:thanksgiving|easter|christmas|new year|(?:mother|father|independence|labou?r)'?s? day)"
    r"|(?<=\b[Aa]ny )(?i:(?:mon|tues|wednes|thurs|fri|satur|sun)day)",
    other_zone=r" \(?(?:(?:[A-Z][a-z]+ ){1,3}[Tt]ime|"
    r"(?!(?:an?|on|in|at|is|if|or|and|for|the|this|that|next|last|any|some|what|start|end) )[a-z]+ time|"
    r"(?:Central|Mountain|Atlantic)(?! [A-Z][a-z]+(?<!day))|"
    r"(?!AT|IT|NOT|BUT|GET|OUT|LET|SET|TEST|POST|LIST)[A-Z]{2,4}T)\b",
    variants=("’‘–—―−－〜İ", "''-----~i"),
)
