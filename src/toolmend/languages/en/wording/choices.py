"""What a note says of an option that the user named."""

WANTED = "asked for by the user"
UNWANTED = "ruled out by the user"
UNFILTERED = "no particular {name}"
