"""What marks a clause as background to a request. Patterns are for lower-case text."""

PAST = r"\b(?:was|were|had|used to|already|previously|originally|last (?:time|week|month|year))\b"
"""The clause tells how things were."""
