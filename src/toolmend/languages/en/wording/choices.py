"""What a note says of an option that the user named."""

WANTED = "asked for by the user"
UNWANTED = "ruled out by the user"
CHANGE = "a difference of {value}, not the new total"
UNFILTERED = "no particular {name}"
