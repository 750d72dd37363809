"""What the model is told about calls that were not at fault themselves."""

from toolmend.languages.marks import NOT_RUN, NOTE

HELD = (
    NOT_RUN + "This call was not run, because another in the same reply has to be corrected. Send it again "
    "with the corrected one if it is still needed."
)
SET_ASIDE = NOT_RUN + "This call was not run."
ASKED = NOT_RUN + "This call was not run, and the user was asked about it. Go by what the user says next."
MALFORMED = (
    NOTE + "Your last tool call could not be read, so nothing was run. Send it again, to one of the tools "
    "that you may call and with valid arguments."
)
CALL_MISSING = NOTE + "Your last reply should have held a tool call, and did not. Make the call now."
ANSWER_MISSING = NOTE + "Your last reply was empty. Answer the user, or make the next call."
