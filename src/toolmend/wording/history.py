"""What healing writes into a history.

It is in English whatever the user speaks: a healed history must not change when a later message changes language.
"""

from toolmend.languages.marks import NOT_RUN

NO_RESULT = NOT_RUN + "No result was recorded for this call, so it is unknown whether it ran."
NO_REPLY = NOT_RUN + "No reply was recorded."
SET_ASIDE = NOT_RUN + "This call was not run."
NO_BEGINNING = NOT_RUN + "The earlier messages are not shown."

EARLIER_CALL = "earlier_call"
"""The name of the call that stands in for one that is no longer in the history."""

UNREADABLE = "unreadable_arguments"
"""The key under which arguments that are no JSON object are kept."""
