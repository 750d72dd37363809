"""Time zones. A zone is an IANA name, or hours from UTC."""

_PACIFIC, _MOUNTAIN, _CENTRAL, _EASTERN = (f"America/{city}" for city in "Los_Angeles Denver Chicago New_York".split())

PLACES = {
    "honolulu|hawaii": "Pacific/Honolulu",
    "los angeles|san francisco|seattle|vancouver|california|west coast": _PACIFIC,
    "denver": _MOUNTAIN,
    "chicago": _CENTRAL,
    "new york|boston|toronto|east coast": _EASTERN,
    "sao paulo": "America/Sao_Paulo",
    "london|uk": "Europe/London",
    "paris|berlin|madrid|rome|amsterdam|france|germany": "Europe/Paris",
    "moscow": "Europe/Moscow",
    "dubai": "Asia/Dubai",
    "india|delhi|mumbai": "Asia/Kolkata",
    "bangkok|thailand|vietnam": "Asia/Bangkok",
    "beijing|shanghai|china|hong kong|taipei|singapore": "Asia/Shanghai",
    "tokyo|japan|seoul|korea": "Asia/Tokyo",
    "sydney|melbourne": "Australia/Sydney",
    "auckland|new zealand": "Pacific/Auckland",
}
"""Where a request names one, today may be the day that it is there."""
TIME_OF_PLACE = "{} time"

# People write PST all year round, so each standard time is also read as its region's.
NAMES = {
    "utc|gmt|zulu|greenwich mean time": (0,),
    "pt|pacific|pacific time": (_PACIFIC,),
    "mt|mountain time": (_MOUNTAIN,),
    "ct|central time": (_CENTRAL,),
    "et|eastern|eastern time": (_EASTERN,),
    "pst|pacific standard time": (-8, _PACIFIC),
    "mst|mountain standard time": (-7, _MOUNTAIN),
    "cst|central standard time": (-6, _CENTRAL, 8),
    "est|eastern standard time": (-5, _EASTERN),
    "pdt|pacific daylight time": (-7,),
    "mdt|mountain daylight time": (-6,),
    "cdt|central daylight time": (-5,),
    "edt|eastern daylight time": (-4,),
    "bst": (1,),
    "cet": (1, "Europe/Paris"),
    "cest": (2,),
    "eet": (2, "Europe/Athens"),
    "msk": (3,),
    "ist": (5.5,),
    "hkt|sgt": (8,),
    "jst|kst": (9,),
    "aest": (10, "Australia/Sydney"),
    "aedt": (11,),
}

UNLISTED = (
    r" \(?(?:(?:[A-Z][a-z]+ ){1,3}[Tt]ime|"
    r"(?!(?:an?|on|in|at|is|if|or|and|for|the|this|that|next|last|any|some|what|start|end) )[a-z]+ time|"
    r"(?:Central|Mountain|Atlantic)(?! [A-Z][a-z]+(?<!day))|"
    r"(?!AT|IT|NOT|BUT|GET|OUT|LET|SET|TEST|POST|LIST)[A-Z]{2,4}T)\b"
)
"""Matches, in the text as written, where a time of day goes on to name some other zone. Such a time is not read."""
