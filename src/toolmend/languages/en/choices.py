"""The small words with which people ask for an option or rule it out. Patterns are for lower-case text."""

FORBIDDING = r"\b(?:(?<!\bi )(?<!\bwe )(?<!\bthey )(?<!\byou )(?:don['’]?t|do not)|never|no need|without|avoid\w*)\b"
"""They rule out the next few words, where other negations reach only the word that they touch."""

NEGATING = r"(?:\bnot|n['’]t) yet\b|\b(?:non|neither|nor|minus|hide|instead of|(?:other|rather) than)\b"
"""Beside the negations in `grammar.py`."""

ALL_BUT = r"\b(?:all|anything|everything) but\b"
"""A negation that reaches across what would otherwise end a clause."""

DEGREE = r"\b(?:very|too|quite)\b"
"""After a negation, they weaken what follows without ruling it out."""

NEGATED_AFTER = r"(?: \w+)? (?:excluded|aside)\b"

NOT_NEGATING = r"\b(?:not (?:only|just)|there no|don['’]?t forget|no\.)"
"""They only look like negations."""

SWITCHING_OFF = r"\b(?:off|false|disabl\w+|remov\w+|drop\w*|stop\w*|cancel\w*|free|out)\b"
"""Near the name of a flag, they may mean that it is not wanted."""

REMARK_AFTER = r" (?:is|are|was|were|has|seems)\b|(?<=ed) (?:it|them|me|us|the|an?|my|our)\b"
"""What stands before one of these is spoken about, or was done to something, and may not be asked for."""

OPEN = r"\b(?:whether|regardless|either|if|or not)\b"
"""They leave an option open."""

ADDING = r"\b(?:also|too|besides|includ\w+|even|plus|as well)\b"
"""With these, what is named is not the whole of what is wanted."""

ONLY = r"\b(?:only|just)\b"

AS_IT_IS = r"\b(?:the|my|our|his|her|their|this|that|these|those|from|all|is|was|are|were|['’]s) "
"""After these, an option describes something as it is, and not as it should become: "upgrade my economy ticket"."""

DONE = ""
"""What opens the name of a state, and may be left off. The rest is then also a verb."""

STATE_AFTER = ""
MODAL_BEFORE = ""
"""With the first after it, and without the second before it, that rest is still the state."""

FLAG_WORDS = """is has have should include includes including included with enable enabled use allow allows allowed show
    flag return need needs required require only true boolean indicate indicates specify specifies set option
    result""".split()
"""In the name or description of a flag, they say nothing of its subject."""

EXCLUDING = "no not exclude excluded except without skip ignore omit avoid disable hide waive suppress bypass".split()
"""A parameter with one of these in its name says what is not wanted."""
SPARING = "keep preserve retain spare protect protected".split()
"""One with one of these says what the tool is to leave alone."""

GLOSS = ""
"""What follows a member of an enum, in a description, and is its name in this language: the pattern's one group."""

JOINING = r"\b(?:or|and|nor|the|ones?)\b"
"""Between the items of a list."""

EVERYDAY = "all none default get new off one list show find set auto true false yes now current".split()
"""A request with one of these does not name the member of an enum that is spelled the same."""

COMPARING = r"\b(?:than|above|below|higher|lower|at (?:least|most)|versus|vs|into)\b"
"""With these, what is named is a bound or one side of a comparison."""

ON_BY_DEFAULT = r"\b(?:true|on|yes|enabled)\b"
"""In what a flag's description says of its default."""

FILTERS = "status state stage type kind category priority".split()
"""An optional parameter whose name ends in one of these narrows a search."""

EVERYTHING = "all any every".split()
ASKING = "show list find get give see search".split()
"""Neither says anything about which things are wanted."""
