"""The open questions of `understand`, and what it tells a model."""

NO_TOOL = "I could not tell what you would like done. Can you put it another way?"
LEFT_OUT = "I cannot take “{words}” into account. Shall I go on without that?"
REFUSED = "That cannot be done as it stands. {reason}"
NOT_ALLOWED = "That cannot be done for this account."
UNSUPPORTED = "There is no setting for {name}. Go on without it?"
FILL = (
    "Make one tool call for the user's latest message. Use only values that the conversation gives. Leave "
    "out any that it does not, even a required one: the user will be asked. If no tool fits, make no call."
)
ONE_AT_A_TIME = "That takes several steps, and this is the first. Go on with it?"
GO_AHEAD = "Do you want this done now? {action}"
ASK = "What should {name} be?"
ASK_FOR = "I need one more detail: {label}."
ABOUT = " ({about})"
OPTIONS = " Choose from: {options}."
