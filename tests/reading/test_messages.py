import json

import pytest

from toolmend.reading.messages import read_messages

FOUND = {"shelf": 3, "code": "B7"}


def answered(response):
    return {"role": "user", "parts": [{"functionResponse": {"name": "find", "response": response}}]}


@pytest.mark.parametrize(
    "message",
    [
        {"role": "tool", "tool_call_id": "find", "content": json.dumps(FOUND)},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "find", "content": json.dumps(FOUND)}]},
        {"type": "function_call_output", "call_id": "find", "output": json.dumps(FOUND)},
        answered(FOUND),
        answered({"output": FOUND}),
    ],
)
def test_a_result_is_never_the_users_words(message):
    (read,) = read_messages([message])
    assert (read.is_result, read.answers, json.loads(read.text)) == (True, "find", FOUND)


def test_a_result_with_half_an_emoji_is_read():
    cut = FOUND | {"label": "\ud83d"}
    (read,) = read_messages([answered(cut)])
    assert json.loads(read.text) == cut
