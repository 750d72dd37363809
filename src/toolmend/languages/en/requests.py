"""The small words of a request, which carry no condition of their own. Patterns are for lower-case text."""

COURTESY = (
    r"\b(?:(?:i|we)(?: want| need| would like|['’]d like)(?: you)?(?: to| an?)?|help me(?: to)?|go ahead and|let['’]s"
    r"|please|pls|kindly|thanks|thank you|hi|hello|hey|ok|okay|yes|just"
    r"|(?:right )?now|for me(?! and)|(?<=look |pull )up)\b|['’]s\b"
)

LINKS = "a an the my our this to into of for on at in from with as and id number called named".split()
"""They only join the words of an order."""

ASKING = """what which where when who how much many is are was were be been do does did have has had there that
    those these it ones any anything all every only me us i we you can could by about during between pull give
    got""".split()
"""A request to look something up may have these as well."""

QUESTION_MARK = r"\?"

WITH_NEGATION = r"\b(?:but|non|excluded|leav(?:e|ing) out|(?:do ?n['’o]?t|no) (?:need|want))\b"
"""Beside the negations in `grammar.py`, they are part of ruling something out."""

MINE = r"\b(?:my|mine)\b"
"""Where a tool takes a person, this is a condition."""

LOWER = r"\b(?:above|over|at least|(?<!no )(?<!not )(?:more|greater|higher) than|no less than|between)|>=?"
UPPER = r"\b(?:under|below|within|up to|at most|(?<!no )(?<!not )(?:less|fewer|lower|cheaper) than|not? more than)|<=?"
LOWER_AFTER = r"or (?:more|above|higher)|and (?:up|above)|\+"
UPPER_AFTER = "or (?:less|below|lower|fewer)"
"""Just before or after a value, they make it a bound."""

RANGE = r"to|[-–~]"
AND = r"and|or|&"
"""Between two values."""

BECOMES = r"\b(?:to|for|as)|[=:]"
"""Before the new value of something that is changed."""

IS = r"[=:]|\b(?:is|of|as|to)\b"
"""Between the name of a parameter and its value."""

PREDICATE = r"\w(?: is|'s| ?=) ?"
"""Before a value, it shows that the word before says what the value is."""

NUMBERED_MEMBER = r"\b(\d{1,9})(?:\s*[=:]| for| represents| means) '?([a-z][a-z -]{2,30}?)'?(?=[,.;)]| and | or |$)"
"""In a description, a member of an enum of numbers and its name: "2 for large"."""

SINCE = r"\b(?:since|after|from)\b"
UNTIL = r"\b(?:until|before|by)\b"
"""In the name or the description of a date, they make it a bound."""

NEW_THING = r"[a-z]+ an? ([a-z]+)"
"""At the start of an order, its group is what is to be made or sent."""

ON = "true on yes enabled".split()
OFF = "false off no disabled".split()

DESCRIBING_BEFORE = r"\b(?:the|my|our|this) |['’]s "
DESCRIBING_AFTER = ""
"""Beside these, a value says which thing is meant, and not what it should become: "refund the $80 order"."""

OPERAND_BEFORE = r"\b(?:(?:half|third|quarter)s? of|twice|double|paid|before|after|than|last|next)(?: the| my)? "
OPERAND_AFTER = ""
"""Beside these, a number or a code is only what the value is worked out from."""

OWNER = r"\b(?:for|of|from|by) (?:(?:the|my|our) )?([a-z]+) #?"
"""Before an identifier, its group says what that is the identifier of."""

COUNTED = r" ([a-z]{2,}s)\b"
"""After a number, its group says what is counted."""

PEOPLE = """assignee owner author agent coach teacher instructor doctor driver guest customer client employee borrower
    person patient student recipient requester manager contact attendee visitor host staff""".split()
PLACES = "city town location destination origin office branch store site warehouse region country".split()
LOGINS = "username login user handle".split()
LINK_PARAMETERS = "url uri link endpoint website".split()
MAIL_PARAMETERS = "email mail recipient to".split()
"""Words for parameters that take such a thing."""

NAMING = ["name"]
"""After one of those, it changes nothing."""

WITH_REGION = r"[a-z], (?:[A-Z]{2}\b|[A-Z][a-z]+['\"])|[Cc]ity(?:,| and) (?:[Ss]tate|[Cc]ountry)"
"""In a description as it is written, it shows that a place is to be given as "Austin, TX"."""

INSIDE_NAME = r",? (?:(?:of|de|del|van|von|&)(?: the)? )?"
"""Between two capitalised words of one name."""

PERSON = ""
"""A person's name, in a script without capitals."""

LOGIN = r"(?![^aeiouy][hlry]|[cdgkpstw][nw]|s[cklmpqt]|ps)[^aeiouy\W]{2}[a-z]{3,}"
"""An initial and a surname, which begin as no word does: jdoherty."""

PLACE_IN_LIST = {"first": 1, "former": 1, "last": -1, "latter": -1}
CHOOSING = "yes ok okay i ll d want mean meant like take choose pick use go with the option number".split()
CHOOSING_AFTER = "one option tool please thanks".split()
"""The words of an answer, before and after the place in a list that it chooses."""
OTHER = r"\b(?:none|nor|neither|dont|but|other|instead)\b|^(?:cancel|stop)\W*$"
"""Beside negations, they leave such an answer unclear. A bare "cancel" may be aimed at the question itself."""

POINTING = "there that this these those them same last final previous latest other above".split()
"""A pointer that counts as a value has a number or one of these."""
