"""The confirmation question, how to find the answer to it in a conversation, and what to say when it does not run.

A question ends with its approval's id. So the next request shows by itself whether it answers one, and which.
"""

import hashlib
import re
import string
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from toolmend.core.approval import Approval, Response, Standing
from toolmend.core.call import Call, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.finding import Finding
from toolmend.core.values import ABSENT, show_path
from toolmend.languages import Language
from toolmend.languages.marks import NOT_RUN
from toolmend.text.quoting import exactly, hides_what_follows, inline, sentence
from toolmend.text.words import words_of
from toolmend.wording.answers import read_answer
from toolmend.wording.copies import bare, before_copy, readings
from toolmend.wording.findings import observe

# These two are for text as `bare` leaves it.
_ID = re.compile(r"\((?:confirmation|确认编号)([0-9a-f]{16})\)\Z")
_ACTIONS = re.compile(r"(?:Actiontoconfirm|待确认的操作):(.{1,130}?)(?:-\w+:|Reply|回复|[^\w.-])")


def summary(calls: Sequence[tuple[Call, str]], language: Language) -> str:
    """Each call in full, under its preview. Every line that holds a model's words opens with ours."""
    return "\n\n".join(block for call, preview in calls for block in _blocks(call, preview, language) if block)


def question(summary: str, approval_id: str, language: Language) -> str:
    return f"{summary}\n\n{language.wording.approvals.CLOSING.format(id=approval_id)}"


def question_without_values(approval: Approval, language: Language) -> str:
    """A stand-in for a history that must hold the question's id, but none of its values."""
    calls = [(Call("", call.name, {}, Verdict.CONFIRM), "") for call in approval.calls]
    return question(summary(calls, language), approval.id, language)


def shows(message: str, question: str) -> bool:
    """Whether a message ends with the question, after no words of the model's that could hide it."""
    before = before_copy(message, question)
    return before is not None and not hides_what_follows(before)


def fill(template: str, arguments: Mapping[str, Any]) -> str:
    """A preview from an operator's template, as in `Cancel order {order_id}?`."""
    return _Template().vformat(template, (), defaultdict(lambda: ABSENT, arguments))


def for_user(standing: Standing, language: Language) -> str:
    return language.wording.approvals.STANDINGS[standing]


def for_model(standing: Standing, language: Language) -> str:
    if standing is Standing.WITHDRAWN:
        return NOT_RUN + language.wording.approvals.NOT_APPROVED
    return NOT_RUN + language.wording.approvals.TELL.format(what=for_user(standing, language))


def response_in(conversation: Conversation) -> Response | None:
    """The last message, if it is the user's and comes straight after a question. System messages do not count."""
    messages = conversation.messages
    last = _before(messages, len(messages))
    if last < 0 or messages[last].role != "user":
        return None
    # Some frameworks send the newest message twice, as does a user whose first try got no reply.
    asked = _before(messages, last)
    while asked >= 0 and messages[asked] == messages[last]:
        asked = _before(messages, asked)
    if asked < 0:
        return None
    shown, reply = messages[asked], messages[last]
    if shown.role != "assistant" or shown.calls or not (approval_id := _id_in(shown.text)):
        return None
    names = _ACTIONS.findall(bare(min(readings(shown.text), key=len)))
    answer = "other" if reply.opaque else read_answer(reply.text, words_of(names[0]) if len(names) == 1 else ())
    return Response(approval_id, answer, shown.text, anchor_of(Conversation(messages[:asked])))


def anchor_of(conversation: Conversation) -> str:
    """A digest of the request that led to a question. Unlike the start of a history, that survives trimming."""
    return hashlib.sha256(bare(conversation.request).encode(errors="surrogatepass")).hexdigest()


def _id_in(message: str) -> str | None:
    tail = message.rstrip()[-120:]
    # This runs for every request, and few messages have a closing bracket so near their end.
    if ")" not in tail and "）" not in tail:
        return None
    return next((found[1] for text in readings(tail) if (found := _ID.search(bare(text)))), None)


def _before(messages: Sequence[Message], index: int) -> int:
    return next((at for at in range(index - 1, -1, -1) if messages[at].role != "system"), -1)


def _blocks(call: Call, preview: str, language: Language) -> list[str]:
    arguments = call.arguments if isinstance(call.arguments, dict) else {"input": call.arguments}
    lines = [
        language.wording.approvals.ARGUMENT.format(key=inline(key), value=exactly(value))
        for key, value in arguments.items()
    ]
    # A long value must not push a short one out of sight.
    lines.sort(key=lambda line: len(line) > 200)
    repairs = dict.fromkeys(
        language.wording.approvals.REPAIRED.format(what=_change(one, language)) for one in call.repairs
    )
    doubts = dict.fromkeys(
        language.wording.approvals.DOUBTED.format(what=sentence(observe(one, language))) for one in call.problems
    )
    action = "\n".join([language.wording.approvals.ACTION.format(name=inline(call.name)), *lines])
    return [preview and f"> {preview}", action, *repairs, *doubts]


def _change(repair: Finding, language: Language) -> str:
    if repair.before is ABSENT or repair.after is ABSENT or len(before := exactly(repair.before)) > 80:
        return sentence(observe(repair, language))
    place = f"{inline(show_path(repair.path))} " if repair.path and repair.path[-1] != repair.after else ""
    return f"{place}{before} → {exactly(repair.after)}"


class _Template(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if value is ABSENT:
            return "—"
        return inline(format(value, format_spec) if format_spec else value)
