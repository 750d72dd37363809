"""Whether a message is a clear yes or no. One word that is not in the languages' lists makes it neither."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from toolmend.core.approval import Answer
from toolmend.core.patterns import LazyPattern
from toolmend.languages import LANGUAGES, patterns, words
from toolmend.text.words import words_of

_ACTIONS = {
    word: action
    for language in LANGUAGES.values()
    for action, written in language.answers.VERBS.items()
    for word in written.split("|")
}
_SENSE = (
    dict.fromkeys(words(lambda one: one.answers.COURTESIES), "")
    | dict.fromkeys(words(lambda one: one.answers.NO), "no")
    | dict.fromkeys(words(lambda one: one.answers.YES), "yes")
    | dict.fromkeys(words(lambda one: one.answers.FIRM_YES), "firm")
    | _ACTIONS
)
_WORD = LazyPattern(
    "|".join(rf"(?<![a-z]){word}(?![a-z])" if word.isascii() else word for word in sorted(_SENSE, key=len)[::-1])
)
_MARKS = LazyPattern(r"""[\s,!;、.。"'“”「」*\ufe0f🙂😊🙏\U0001f3fb-\U0001f3ff]*~*""")
_TRAILS_OFF = r"[,;、.。]\s*[,;、.。]|[,;、]$"
_LOOKALIKE = LazyPattern(f"{patterns(lambda one: one.answers.LOOKALIKES)}|{_TRAILS_OFF}")
_UNDOING = words(lambda one: one.answers.UNDOING)
_LONGEST = 80

_ZONE = r"UTC|GMT|Z|[A-Z]{1,2}[SD]T|CET|[A-Z][a-z]+/[A-Z]\w+"
_TIME = rf"(?:[\d\s:/.,+T-]|{patterns(lambda one: one.answers.STAMP_WORDS)}|{_ZONE}){{4,48}}"
_HAS_FIGURES = r"(?=[^\n\])】]{0,40}\d:\d\d|\d{4}[-/]\d)"
_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?"
_LABEL = rf"(?i:{patterns(lambda one: one.answers.STAMP_LABELS)})[:：]? ?"
_BRACKETED = rf"[\[(【](?:{_LABEL})?{_HAS_FIGURES}{_TIME}[\])】]"
_STAMP = LazyPattern(
    rf"\A\s*(?:{_BRACKETED}|{_ISO}|\d\d:\d\d:\d\d)[ \t]*[-:|：]?"
    # Further on, only what no person would type as a condition.
    rf"|^{_LABEL}{_HAS_FIGURES}{_TIME}$|(?=.{_LABEL}|[\[【].{{0,20}}\d{{4}}){_BRACKETED}\Z|^{_ISO}\Z",
    re.MULTILINE,
)
_APPLICATIONS_TAG = (
    r"(?=[\w-]{0,24}(?:reminder|system|context|environment|meta|timestamp|current|[_-](?:time|date)|datetime)"
    r"|(?:time|date)[^>]{0,200}>\s*\d\d(?:\d\d[-/]|:\d\d))(?![\w-]*(?:query|input))"
)
_BLOCK = LazyPattern(
    rf"<({_APPLICATIONS_TAG}[\w-]{{1,40}})(?: [^<>]{{0,200}})?>(?:(?!<\1\b).){{0,20000}}?</\1>",
    re.DOTALL | re.IGNORECASE,
)
_LONGEST_DECORATED = 100_000


def own_words(message: str) -> str:
    """A user's message without the timestamp and the tagged reminders that an application adds to it.

    After a yes, a time may be a condition. There it is a stamp only with a label, or as a full date that is set apart.
    """
    if "</" in message and len(message) <= _LONGEST_DECORATED:
        message = _BLOCK.sub("", message)
    return _STAMP.sub("", message.strip()).strip()


def read_answer(text: str, name: Collection[str] = ()) -> Answer:
    """`name` has the words of the tool's name: "yes, cancel it" approves `cancel_order`, and no other tool."""
    answer, verbs = answer_with_verbs(text)
    return answer if verbs <= _actions_of(name) else "other"


def answer_with_verbs(text: str) -> tuple[Answer, frozenset[str]]:
    """A firm yes may repeat an action. `all_do` says whether that is the tool's."""
    text = unicodedata.normalize("NFKC", text.strip()[: _LONGEST + 1]).casefold().replace("’", "'")
    if len(text) > _LONGEST or _LOOKALIKE.search(text) or not _MARKS.fullmatch(_WORD.sub(" ", text)):
        return "other", frozenset()
    senses = {_SENSE[word] for word in _WORD.findall(text)} - {""}
    verbs = frozenset(senses - {"firm", "yes", "no"} if "firm" in senses else ())
    if senses and senses - verbs <= {"firm", "yes"}:
        return "yes", verbs
    return "no" if senses == {"no"} else "other", frozenset()


def all_do(tools: Sequence[str], verbs: Collection[str]) -> bool:
    """Whether `verbs` say what each of `tools` does."""
    return all(_actions_of(words_of(name)).issuperset(verbs) for name in tools)


def _actions_of(name: Collection[str]) -> set[str]:
    """A verb that undoes has the others for its object: "yes, refund it" asks for the opposite of `cancel_refund`."""
    if undoing := _UNDOING.intersection(name):
        return set(undoing) if len(undoing) == 1 else set()
    return set(_ACTIONS.values()).intersection(name) - ({"pay", "transfer", "book"} if "refund" in name else set())
