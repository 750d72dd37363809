"""The comments in a drafted policy."""

FROM_TOOLS = (
    "Drafted from tool definitions ({tools}). To draft rules too, give `toolmend init` logs with calls in them."
)
FROM_LOGS = "Drafted from tools ({tools}) and their logged calls ({calls}, of which {refusals} were refused)."
HOW_TO_USE = "Read it first. To switch a line on, remove its #. To try it: toolmend replay LOG --config THIS_FILE"

RECORDS = "The results that showed the things that writes name. A rule looks one up by its id."
LIKELY_RECORDS = "Records for your rules to look up, if these tools answer with them."

DECLARED = "As the tools themselves declare."
DANGEROUS = 'These look hard to undo, so the user confirms each call. Make it "write" where they need not.'
LIKELY_READS = "These look like reads. Switch on those that change nothing; until then they count as writes."
WRITES = "These count as writes, which needs no entry:"
SOURCES = "Every logged value of these parameters came from one list."

EVIDENCE = "Held in {held} of {accepted} accepted calls. Refused calls that broke it: {refused}."
NEVER_BROKEN = "So it may be chance."
TOO_FEW = "That is too little to be sure."
NOT_ALWAYS = "It needs an exception."
