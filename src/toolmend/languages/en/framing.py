"""The words around a call that is written as text, as patterns for lower-case text.

Position and punctuation come first, and what these miss is at worst an inferred call, so they stay short.
"""

TOOL_LABEL = (
    r"(?:assistant )?(?:(?:call|us)(?:ing|ed)(?: tool| function)?|call"
    r"|(?:tools?|function)(?:[ _]?(?:calls?|use|name))?|action)"
)
"""What a transcript puts before a tool's name."""

ARGUMENTS_LABEL = r"(?:with |action |tool )?(?:input|arguments|args|parameters|params)|with"
"""And before its arguments."""

CALLING = r"\b(?:call(?:ed)?|r[au]n|execut\w+|invok\w+|sen[dt]|used?|do(?= th))\b"

ACTING = (
    r"\b(?:i(?:['’]ll| will|(?: am|['’]m) going to)|let me) (?!show|explain|know|need)\w"
    r"|^\W*(?:sure|ok(?:ay)?|certainly|one moment)\W*$|^(?:check|search|look|fetch|call|runn|query|read)ing\b"
)
"""The model says that it acts now."""

PRESENTING = (
    r"\b(?:here|below)\b.{1,30}\bcalls?\b|\b(?:function|tool) calls?\b.*\b(?:is|are|be|follows)\W*$"
    r"|\b(?:i (?:can|need to|should)|let['’]s) \w"
)
"""It puts a call forward, and may or may not be making it."""

PROCEEDING = (
    r"^\W*(?:now|next|first|then|finally|also|and|\w{3,}ing)\b|\b(?:(?:need|have|time) to|we['’]ll|here goes)\b"
)
"""It goes from one step to the next."""

EXAMPLE = r"\b(?:(?:for|an?) (?:\w+ )?(?:example|instance|sample|illustration)|e\.g|like (?:this|so)|hypothetical)"

DESCRIBING = (
    r"\b(?:looks? like|such as|how (?:to|you)|syntax|markup|(?:examples?|format(?: is)?|usage)[\W\d]*$"
    r"|(?:contains?|says?|said|reads|writes|wrote|shows|emits?|outputs?|returned)(?: this| the following)?\W*$"
    r"|i (?:ran|called|sent|used|made)\W*$)"
)
"""The sentence may be about the text of a call."""

UNREAL = r"\b(?:would|could|might|you (?:can|may|should)|refuse|already|earlier|previously|was (?:about|going) to)\b"
"""Before a verb of calling, they say that the call is not being made."""

CONDITION = r"^\W*(?:if|once(?! more| again)|when|after(?! \w+ing\b)|unless|until|as soon as)\b"

LATER = r"(?<!\bfor )(?<!\bof )\b(?:later|tomorrow|tonight|next (?:time|week|month))\b"

ASKING_LEAVE = (
    r"(?<![\"“])\b(?:(?:shall|should) i|(?:(?<!you )|(?<=do you )|(?<=would you ))(?:want|like) me to)\b(?! also)"
    r"|^\W*please (?:confirm|approve)"
)

HEDGING = r"\b(?:sorry|unfortunately|however|but|unable|none|lacks?|missing|assum\w+|if you)\b"

DISOWNING = (
    r"\b(?:(?:just|only|is) an? (?:example|illustration|sample)|nothing (?:has|was)|placeholders?"
    r"|replace .{1,120} with (?:your|the (?:actual|real)))\b"
)
"""After a call, they say that it was only shown."""

RETRACTING = (
    r"\b(?:wait, (?:no|that)|no,? wait|oops|never ?mind|i meant|my mistake|(?:scratch|ignore|disregard) that)\b"
)

ASKING_TO_SEE = (
    r"\b(?:(?:not|don['’]t|without) (?:actually )?(?:run|call|execut|invok)\w* (?:it|any|the (?:tool|function|call))"
    r"|(?:what|show|print|write) .{0,30}(?:would you|you would) (?:call|send|run|make|use)"
    r"|(?:call|request|payload) (?:\w+ ){0,4}looks? like"
    r"|(?:example|format|syntax) (?:\w+ ){0,4}(?:tool|function)[ -]call|(?:tool|function)[ -]call (?:format|syntax))"
)
"""The user wants a call shown, and not made."""

ASKING_TO_SEE_HINTS = "call run execut invok would look".split()
"""Each of those holds one of these, which are far quicker to look for."""

ASKING_ABOUT_CALLS = (
    r"\b(?:explain|describe|document|example|how (?:do|does|would|is|are))\b[^.?!\n]{0,60}\bcall|\bdocs\b"
)

ASKING_FOR_CODE = r"\b(?:write|show|give)\b[^.?!\n]{0,30}\b(?:code|snippet|script)\b"

ASKING_TO_COPY = r"\b(?:repeat|echo|verbatim|reformat|pretty|translate|quote)"

TURN_LABEL = "user|human|instruction|question"
"""It heads a turn or a task that a model made up, when it failed to stop."""

OMITTING = r"\b(?:etc|more|rest|remaining|so on)\b"
"""In a comment among arguments, they say that some are left out."""

GOING_ON = r" [a-z]"
"""Right after a call, it shows that a sentence goes on."""
