"""The confirmation question, how to find the answer to it in a conversation, and what to say when it does not run.

A question ends with its approval's id. So the next request shows by itself whether it answers one, and which.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

from toolmend.core.approval import Approval, Response, Standing
from toolmend.core.call import Call, Preview, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Path
from toolmend.languages import LANGUAGES, Language, language_of
from toolmend.languages.marks import NOT_RUN
from toolmend.text.quoting import as_json, clip, exactly, hides_what_follows, inline, sentence
from toolmend.text.words import words_of
from toolmend.wording.answers import answer_with_verbs, own_words
from toolmend.wording.copies import bare, before_copy, readings
from toolmend.wording.findings import observe

_LABELS = "|".join(re.escape(bare(one.wording.approvals.ID_LABEL)) for one in LANGUAGES.values())
_ID = LazyPattern(rf"\((?:{_LABELS})([0-9a-f]{{16}})\)\Z")
"""For text as `bare` leaves it."""
_FIRST_CLAUSE = LazyPattern(r"[^.。,，;；\n]+")
_LONG_LINE, _LONGEST_ACTION = 200, 60


def summary(calls: Sequence[Call], language: Language) -> str:
    """Each call as a customer can read it: its preview or its action, then every argument that is still unsaid.

    Every line that holds a model's words opens with ours.
    """
    return "\n\n".join(block for call in calls for block in _blocks(call, language))


def question(summary: str, asked: str, language: Language) -> str:
    wording = language.wording.approvals
    return f"{summary}\n\n{wording.CLOSING.format(label=wording.ID_LABEL, id=asked)}"


def question_without_values(approval: Approval, language: Language) -> str:
    """A stand-in for a history that must hold the question's id, but none of its values."""
    calls = [Call("", call.name, {}, Verdict.CONFIRM) for call in approval.calls]
    return question(summary(calls, language), approval.id, language)


def shows(message: str, question: str) -> bool:
    """Whether a message ends with the question, after no words of the model's that could hide it."""
    before = before_copy(message, question)
    return before is not None and not hides_what_follows(before)


def for_user(standing: Standing, language: Language) -> str:
    return language.wording.approvals.STANDINGS[standing]


def for_model(standing: Standing, language: Language) -> str:
    if standing is Standing.WITHDRAWN:
        return NOT_RUN + language.wording.approvals.NOT_APPROVED
    return NOT_RUN + language.wording.approvals.TELL.format(what=for_user(standing, language))


def response_in(conversation: Conversation) -> Response | None:
    """What the user has written straight after a question. The application's own text is never an answer."""
    messages, at = conversation.messages, len(conversation.messages) - 1
    while at >= 0 and messages[at].role in ("user", "system"):
        at -= 1
    if at < 0 or not (asked := _id_in(messages[at])):
        return None
    replies = [one for one in messages[at + 1 :] if one.role == "user"]
    # Some frameworks send the newest message twice, as does a user whose first try got no reply.
    said = list(dict.fromkeys(filter(None, map(_words_of, replies))))
    is_opaque = any(one.opaque for one in replies)
    if len(said) > 1 or not (said or is_opaque):
        return None
    answer, verbs = answer_with_verbs("" if is_opaque else said[0])
    return Response(asked, answer, messages[at].text, anchor_of(Conversation(messages[:at])), verbs)


def anchor_of(conversation: Conversation) -> str:
    """A digest of the request that led to a question. Unlike the start of a history, that survives trimming."""
    said = (_words_of(one) for one in reversed(conversation.messages) if one.role == "user")
    return hashlib.sha256(bare(next(filter(None, said), "")).encode(errors="surrogatepass")).hexdigest()


def anchor_of_question(conversation: Conversation, asked: str) -> str:
    """That of the request before the question `asked`, or of the latest if the history leaves that question out."""
    messages = conversation.messages
    at = next((at for at, one in enumerate(messages) if _id_in(one) == asked), len(messages))
    return anchor_of(Conversation(messages[:at]))


def _words_of(message: Message) -> str:
    return "\n".join(filter(None, map(own_words, message.blocks or [message.text])))


def _id_in(message: Message) -> str | None:
    return approval_id(message.text) if message.role == "assistant" and not message.calls else None


def approval_id(text: str | None) -> str | None:
    """The id of the confirmation that a reply's text ends with, if it does."""
    tail = (text or "").rstrip()[-120:]
    # This runs for every request, and few messages have a closing bracket so near their end.
    if ")" not in tail and "）" not in tail:
        return None
    return next((found[1] for one in readings(tail) if (found := _ID.search(bare(one)))), None)


def _blocks(call: Call, language: Language) -> list[str]:
    wording, preview = language.wording.approvals, call.preview or Preview()
    arguments = call.arguments if isinstance(call.arguments, dict) else {"input": call.arguments}
    unsaid = _entries(arguments, (), preview.covers)
    lines = [wording.ARGUMENT.format(key=_label(path), value=_readable(value, language)) for path, value in unsaid]
    # A long value must not push a short one out of sight.
    lines.sort(key=lambda line: len(line) > _LONG_LINE)
    opening = f"> {preview.text}" if preview.text else wording.ACTION.format(name=_action(call, language))
    doubts = dict.fromkeys(wording.DOUBTED.format(what=sentence(observe(one, language))) for one in call.problems)
    return ["\n".join([opening, *lines]), *doubts]


def _action(call: Call, language: Language) -> str:
    """The words of the tool's name, or the start of its description where only that is in the user's language."""
    named = " ".join(words_of(call.tool.name if call.tool else call.name))
    described = _FIRST_CLAUSE.match(call.tool.description if call.tool else "")
    if described and language_of(named) is not language and language_of(described[0]) is language:
        return sentence(clip(described[0], _LONGEST_ACTION))
    return sentence(named)


def _entries(value: Any, path: Path, covered: Sequence[Path]) -> Iterator[tuple[Path, Any]]:
    """A line for each value. A list of plain values takes one."""
    if path in covered:
        return
    if isinstance(value, dict) and (value or not path):
        for key, item in value.items():
            yield from _entries(item, (*path, key), covered)
    elif isinstance(value, list) and any(isinstance(item, (dict, list)) for item in value):
        for index, item in enumerate(value):
            yield from _entries(item, (*path, index), covered)
    else:
        yield path, value


def _label(path: Path) -> str:
    """`("items", 0, "unit_price")` as `items 1, unit price`. A key that is not made of words stands as it is."""
    steps = (f" {step + 1}" if isinstance(step, int) else f", {_key(step)}" for step in path)
    return "".join(steps).removeprefix(", ")


def _key(key: str) -> str:
    return inline(" ".join(words_of(key)) if key.replace("_", "").isalpha() else key)


def _readable(value: Any, language: Language) -> str:
    wording = language.wording.approvals
    if isinstance(value, bool):
        return wording.TRUE if value else wording.FALSE
    if value is None or value in ([], {}):
        return wording.NOTHING
    if isinstance(value, list):
        # An item that holds the separator would read as two.
        comma = language.wording.findings.COMMA
        return comma.join(exactly(one) if comma.strip() in str(one) else _readable(one, language) for one in value)
    text = value if isinstance(value, str) else as_json(value)
    return text if text and text == text.strip() == sentence(text) else exactly(value)
