"""What an Agent writes into a conversation itself."""

from toolmend.languages.marks import NOT_RUN, NOTE

FAILED = NOT_RUN + "The tool failed with {error}."
TIMED_OUT = NOT_RUN + "The tool did not answer in time."
MAY_HAVE_ACTED = " It is unknown whether it took effect, so do not repeat it before you have checked."
AT_LIMIT = NOTE + "No more tools can be called for this request. Answer with what you have, and say what is not done."
UNFINISHED = "I reached the limit on tool calls for one request, and could not finish."
APPROVED = "I approve."
DECLINED = "I decline. Do not do it."
NOT_REPEATED = NOT_RUN + "This call was not run: the same call timed out and may still take effect. Tell the user."
UNSENDABLE = NOT_RUN + "The tool ran, but its result cannot be written as JSON."
CUT = "\n" + NOT_RUN + "The tool ran, but its result is cut here: only {shown} of {length} characters are shown."
SHORTENED = NOTE + "The conversation was too long, so earlier messages and tool calls are not shown."
