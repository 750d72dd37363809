"""Calls in text that come from the conversation: the user asked to see one or pasted it, or a result holds it."""

from toolmend.core.conversation import Conversation
from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.hints import Hints

_TO_SEE = LazyPattern(patterns(lambda one: one.framing.ASKING_TO_SEE))
_TO_SEE_HINTS = Hints(words(lambda one: one.framing.ASKING_TO_SEE_HINTS))
_ABOUT_CALLS = LazyPattern(patterns(lambda one: one.framing.ASKING_ABOUT_CALLS))
_FOR_CODE = LazyPattern(patterns(lambda one: one.framing.ASKING_FOR_CODE))
_TO_COPY = LazyPattern(patterns(lambda one: one.framing.ASKING_TO_COPY))
_LAYOUT = LazyPattern(r"""\\+[nrt]|```\w*|[\s\\"'`]""")
_CODE_POINT = LazyPattern(r"\\u([0-9a-fA-F]{4})")
_ENDS = 600
"""Characters at each end of a request in which its instruction is looked for."""


def was_asked_to_show(written: str, request: str, *, among_words: bool) -> bool:
    """Whether the user asked to see a call, or pasted this one and is being told about it."""
    ends = (request if len(request) <= 2 * _ENDS else f"{request[:_ENDS]}\n{request[-_ENDS:]}").lower()
    if _TO_SEE_HINTS.occur_in(ends) and _TO_SEE.search(ends):
        return True
    if written.lstrip().startswith("```py") and _FOR_CODE.search(ends):
        return True
    has_markup = "{" in request or "(" in request or "<" in request
    return has_markup and bool(among_words or _TO_COPY.search(ends)) and letters(written) in letters(request)


def was_pasted(written: str, request: str) -> bool:
    """Whether a call's very markup is in the user's message, where a document may have brought it."""
    return "<" in request and "<" in written and letters(written) in letters(request)


def is_about_calls(request: str) -> bool:
    """Whether the user wants calls explained, so that one which the reply presents or discusses is a figure."""
    return _ABOUT_CALLS.search(request[-_ENDS:].lower()) is not None


def letters_of_results(conversation: Conversation) -> str:
    return "\n".join([_LETTERS[one.text] for one in conversation.messages if one.is_result])


def letters(text: str) -> str:
    """The same for two copies of a call, however each is spaced or escaped."""
    # Python escapes Chinese in JSON, and Go escapes angle brackets.
    return _LAYOUT.sub("", _CODE_POINT.sub(lambda found: chr(int(found[1], 16)), text))


_LETTERS = TextMemo(letters)
