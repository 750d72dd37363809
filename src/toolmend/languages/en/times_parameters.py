"""How the name and the description of a parameter show that it takes a date. Descriptions are matched in lower case."""

# Words of a name. Two words count as one if they are listed joined: check_in.
DATES = "date dates datetime timestamp deadline birthday birthdate dob checkin checkout startdate enddate".split()
ENDINGS = "time since until".split()
"""A name that ends in one of these is of a date."""
SUFFIXES = ["at"]
"""Likewise, after another word: created_at."""
VAGUE = "time at on day since until due expiry expires expiration value when period range".split()
"""A name that ends in one of these is of a date if its value looks like one."""
NOT_DATES = "format zone timezone type field column unit id pattern style mode sort order key limit name".split()
TIMESTAMPS = ["timestamp"]
STARTS = "start starts starting begin from since after min earliest gte gt lower startdate".split()
ENDS = "end ends ending to until till through before max latest lte lt upper stop enddate".split()
TRIP_STARTS = "checkin pickup departure depart outbound".split()
TRIP_ENDS = "checkout dropoff return inbound".split()
MAYBE_EXCLUSIVE = "after before gt lt".split()

# Patterns for a description.
A_DATE = r"^(?:the |an? )?(?:[\w-]+ ){0,2}(?:date|timestamp)\b(?! range| format)|iso.?8601|rfc.?3339"
HOLDS_A_DATE = r"query|filter expression|\bsql\b|file|path|\burl\b|json|cron"
OTHER_FORMS = r"\bor\b|natural|relative|keyword|also|phrase|(?:such as|e\.g\.,?) ['\"]?[a-z]{3}|range|list|comma"
EXCLUSIVE = r"exclusive|exclud(?:ed|ing)|not includ|non-?inclusive|strictly|half-open"
INCLUSIVE = r"inclusive|includ(?:ed|ing)|on or (?:before|after)|last day|first day"
BOTH_ENDS = r"\binclusive|both (?:ends|dates|days) (?:are )?included"
"""In the description of the tool itself."""
A_START = r"^(?:the )?(?:start|first day|earliest|beginning)"
AN_END = r"^(?:the )?(?:end|last day|latest)"
A_TRIP = r"pick.?up|drop.?off|check.?(?:in|out)\b|rental|\b(?:stay|trip|car)\b"
EPOCH = r"unix|epoch"
MILLISECONDS = r"milli|\bms\b"
SECONDS = r"\bsec(?:ond)?s?\b"
DEFAULT = r"default"
