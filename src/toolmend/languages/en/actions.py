"""The common verbs of tools, and how a request orders or asks. Patterns are for lower-case text.

In each list of verbs, those in one row mean the same.
"""

LOOKING = ["get show list view display retrieve fetch read see tell search find lookup look query check count browse"]
MAKING = ["create add insert make", "book reserve", "buy purchase", "enable activate"]
MAKING += "send pay refund transfer submit write lock subscribe restore".split()
CHANGING = ["update set modify edit change", "move reschedule", "rename", "replace"]
UNDOING = ["delete remove erase purge", "disable deactivate"]
UNDOING += "cancel revoke terminate unlock unblock unsubscribe uninstall".split()

WRITING = """restart reboot reset clear close reopen merge assign approve reject deploy publish kill stop drop ban block
    archive upload install invite withdraw""".split()
"""Too often nouns or adjectives to be sought in a request, but a tool that is named for one writes."""

HARMLESS = "describe calculate calc compute convert estimate predict solve analyze analyse".split()
"""A tool that is named for one of these changes nothing."""
REPORTS = "report summary stats statistics status history details info".split()
"""Nor does one whose name has no verb and ends in one of these."""

NOUN_BEFORE = r"\b(?:an?|the|my|our|your|this|that|any|of) "
NOUN_AFTER = ""
"""Beside these, a verb names a thing or a state: "my refund"."""

IDIOMS = r"\b(?:(?:get|want|need)(?: me)? an? |get rid )"
"""They neither ask to look nor make a noun of the verb that follows: "get a refund"."""

NOT_LOOKING = r"\b(?:tell (?!me|us)|check (?:in|out)\b)"
"""They have a verb of `LOOKING`, and mean something else."""

REVERSING = r"\b(?:turn|switch) (?:\w+ ){0,3}off\b|^(?:stop(?= \w+ing )|undo|reverse(?= the| my))"
"""They undo something without a verb of `UNDOING`."""

REFUSING = r"\b(?:(?:do ?n['’o]?t|never|not)(?: (?:want|need) to)? (?!forget|mind|you))"
"""Just before a verb, they rule it out."""

HINTS = "not |n't|n’t|dont|do nt|never|get |need |want |tell |check | off|stop |undo|reverse".split("|")
"""Whatever the four patterns above match holds one of these, which are far quicker to look for."""

POLITE = r"\b(?:(?:can|could|would|will|why don['’]?t) you|why not)\b"
"""They make an order look like a question."""

QUESTION_START = (
    r"(?:what|which|where|when|who|whose|why|how|is|are|was|were|did|does|has|(?:can|should|do|have) (?:i|we))\b"
)
QUESTION_WORD = ""
QUESTION_END = ""
"""At the start of a clause, anywhere in it or at its end, they ask for information."""

AND_THEN = r"\b(?:and|just)\b"
"""Inside a clause, another order may follow."""

TARGET = r"\b{verb} (?:all )?(?:(?:an?|the|my|our|your|this|that|any) )?+((?:[a-z]+\b ?){{0,4}})"
"""The thing that a verb is done to, as the pattern's group."""

COVERB = ""
"""At the start of a tool's description, it shows that the verb comes later."""
