"""The words around a time that bear on which day it is. Patterns are matched in lower case."""

from toolmend.languages.en import grammar

RELATING = (
    r"\b(?:before(?:hand)?|after(?:wards?)?|prior|previous|preceding|following|earlier|later|sooner|ahead|in advance"
    r"|eve|plus|minus|or so|compared?|versus|vs)\b"
)
"""Where one is left over beside the times that were read, another day is to be worked out from them."""
MOVING = r"\b(?:mov(?:e|ing)|reschedul|postpon|push|shift|bump|defer|delay|extend|bring)"
"""With a length, they do the same."""
PREPOSITIONS = "(?:on|at|in) "
"""They change nothing in a value that is left in words."""
OWN_CALENDAR = r"\b(?:fiscal|financial) (?:year|quarter|month)"
"""In a system message, it gives periods other edges than the calendar's."""
ONE_DAY = r"(?:day|eve)\b"
"""In the name of a holiday, it leaves out the days off around it."""

SAYING_TODAY = (
    r"(?<!to )(?<!for )(?<!until )(?:today(?:['’]?s)?(?:[ _]date)?|date (?:today|now)"
    r"|current[ _]?(?:(?:local|system|server|utc)[ _])?(?:date|time|day)(?:[ _/]?(?:and |& )?time)?)"
    r"(?: \([^()]{1,30}\)| in [\w/ ]{1,30}?(?= is|:))?(?: is| were| as| to be)?"
)
"""Just before a date, it says that this is today."""
HEADING_TODAY = r"\b(?:now(?: is)?|the date is|it(?: is|'s)(?: currently| now)?)|(?<![^\n<])(?:date|time)(?=[:>])"
"""Likewise, but only in a system message. From a user it may answer a question or head a pasted email."""
TODAY_HINTS = ("today", "date", "current", "now", "it is", "it's", "time")
"""Whatever those two match has one of these in it."""

WEEK_MAY_START_ON_SUNDAY = True
"""Whether some speakers count weeks from Sunday, whatever the policy says."""

MONTHS_IN_DATA = [month.title() for month in grammar.MONTHS]
DAYS_IN_DATA = ("{month} {day}", "{month:.3} {day}", "{day} {month:.3}", "{day}-{month:.3}")
"""How a tool's result spells a day in words."""
