"""The words of a yes and of a no."""

FIRM_YES = "yes|y|yep|yeah|yup|confirm|confirmed|i confirm".split("|")
"""Only these may go on to repeat the action."""

YES = (
    "ok|okay|sure|alright|all right|approve|approved|i approve|agree|agreed|i agree|absolutely|definitely|certainly|"
    "of course|correct|that's right|that's correct|that is correct|sounds good|looks good|lgtm|go|go ahead|go for it|"
    "do it|do that|let's do it|please do|proceed|continue|run it|i'm sure|i am sure|👍|👌|✅|"
    "i want to proceed|i'd like to proceed|you can proceed|you may proceed|that's fine|fine by me"
).split("|")

NO = (
    "no|n|nope|nah|don't|do not|dont|don't do it|do not do it|don't do that|stop|abort|never mind|nevermind|not now|"
    "not yet|deny|decline|reject|👎|❌"
).split("|")

COURTESIES = "please|pls|thanks|thank you|thx|it|and|now".split("|")
"""They change no answer."""

VERBS = {action: action for action in "cancel delete remove send pay refund transfer book submit publish".split()}
"""For an action as tools' names have it, the ways to write it."""

UNDOING = """cancel delete remove undo un revert reverse rollback restore recall retract revoke void withdraw reject
    deny decline refuse dispute stop abort halt block hold pause suspend skip disable discard""".split()
"""In a tool's name, these have any other verb for their object."""

LOOKALIKES = (
    r"correct (?:it|now|and|(?:please|pls)\W*$)|(?:please|pls) correct|^\W*(?:please|pls)\W*confirm"
    r"|^\W*that's fine\W+th|\band\W*$"
)
"""Made of the words of a yes, but none: a request to correct or check it, a polite refusal, half a sentence."""

STAMP_WORDS = (
    r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?|[AaPp][Mm]"
    r"|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|(?:Sep(?:t|tember)?)|Oct(?:ober)?"
    r"|(?:Nov|Dec)(?:ember)?"
)
"""Those that a timestamp can hold."""

STAMP_LABELS = r"(?:current|local|system) (?:date and time|date/time|datetime|date|time)(?: is)?|timestamp|sent(?: at)?"
"""Before a time, these say that it is the present."""
