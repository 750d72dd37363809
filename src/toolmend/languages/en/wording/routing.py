"""The question that lets a user choose a tool, and what a model is told about searching for one."""

WHICH = "Which of these do you mean?"
WHETHER = "Is this what you mean? {summary}"
SEARCH_TOOL = (
    "Only some of the {count} tools are listed. If none of them fits, search the others before saying that "
    "something cannot be done. The tools that it finds can be called straight afterwards."
)
SEARCH_QUERY = "A few English words for what the tool does, or its name."
FOUND = "These tools can now be called:"
NOT_FOUND = "No tool matches. Try other words, or one of these names: {names}"
