"""Reading alone, beside json_repair on broken arguments and Python's own parser on calls written as text."""

import ast
import json
from collections.abc import Callable, Iterator

import json_repair

from benchmarks.timing import Row, compare
from toolmend import Mender
from toolmend.core.call import SentCall
from toolmend.core.conversation import Conversation, Message
from toolmend.reading import read_reply

MENDER = Mender([{"name": "save_rows", "inputSchema": {"type": "object"}}])
SMALL = {"sheet": "Returns 2027", "start": 14, "columns": ["date", "reason"], "overwrite": False}
ROWS = SMALL | {"rows": [{"ref": f"R{row * 37}", "paid": row / 4, "late": row % 3 == 0} for row in range(2000)]}
SOURCE = SMALL | {"script": 'for row in rows:\n\tprint("late", row["ref"])\n' * 2000}
BREAKAGES: dict[str, Callable[[object], str]] = {
    "trailing comma": lambda value: json.dumps(value)[:-1] + ",}",
    "Python literal": repr,
    "fenced": lambda value: f"```json\n{json.dumps(value)}\n```",
    "cut": lambda value: json.dumps(value)[:-9],
}


def measure() -> Iterator[Row]:
    for size, value in (("small", SMALL), ("90 KB of rows", ROWS), ("100 KB string", SOURCE)):
        for name, write in BREAKAGES.items():
            text = write(value)
            yield compare(f"read: {name}, {size}", native(text), "json_repair", lambda t=text: json_repair.loads(t), 3)
    text = json.dumps(SMALL)
    yield compare("read: sound, small", native(text), "json.loads", lambda: json.loads(text), None)
    source = f"[save_rows({', '.join(f'{key}={value!r}' for key, value in SMALL.items())})]"
    yield compare(
        "read: Python call in text", reading(Message("assistant", source)), "ast", lambda: by_ast(source), None
    )


def native(arguments: str) -> Callable[[], object]:
    return reading(Message("assistant", calls=(SentCall("c", "save_rows", arguments),)))


def reading(reply: Message) -> Callable[[], object]:
    known, conversation = MENDER.known, Conversation()
    return lambda: read_reply(reply, known, conversation, cut=False, text_calls=True)


def by_ast(source: str) -> object:
    calls = ast.parse(source, mode="eval").body.elts
    return [{word.arg: ast.literal_eval(word.value) for word in call.keywords} for call in calls]
