import pytest

from tests.cases import calling, codes, definition, result, review_one, user
from toolmend import Mender

TOOLS = [definition(name, {"target": "string"}) for name in ("build", "edit", "scroll_down", "get_status")]
DOCS = {"target": "docs"}


def history(*steps):
    rounds = [(calling(name, DOCS, f"c{at}"), result(text, f"c{at}")) for at, (name, text) in enumerate(steps)]
    return [user("Get the docs done"), *(message for pair in rounds for message in pair)]


def test_a_fourth_identical_round_is_doubted_once():
    stuck = history(*[("build", "failed")] * 3)
    first = review_one(TOOLS, "build", DOCS, stuck)
    assert (first.verdict, codes(first)) == ("retry", ["call_repeated"])
    told = [*stuck, calling("build", DOCS), result(first.correction)]
    assert review_one(TOOLS, "build", DOCS, told).verdict == "run"


@pytest.mark.parametrize(
    "steps",
    [
        [("build", "failed")] * 2,
        [("build", "3 errors"), ("build", "2 errors"), ("build", "1 error")],
        [("edit", "ok"), ("build", "failed")] * 4,
        [("build", '{"state": "queued"}')] * 5,
        [("build", "任务处理中")] * 5,
        [("build", "ContainerCreating")] * 5,
        [("build", '{"done": false}')] * 5,
        [("get_status", "amber")] * 5,
        [("scroll_down", "ok")] * 5,
    ],
)
def test_progress_polling_and_stepping_pass(steps):
    assert codes(review_one(TOOLS, steps[-1][0], DOCS, history(*steps))) == []


@pytest.mark.parametrize(
    "step", [("build", "No pending changes"), ("build", "running.md"), ("get_status", '{"state": "cancelled"}')]
)
def test_a_result_that_is_final_is_not_polled(step):
    assert codes(review_one(TOOLS, step[0], DOCS, history(*[step] * 3))) == ["call_repeated"]


def test_the_user_may_ask_for_patience():
    rounds = history(*[("build", "amber")] * 5)[1:]
    assert codes(review_one(TOOLS, "build", DOCS, [user("Build the docs until they are green"), *rounds])) == []


def test_other_arguments_or_a_word_from_the_user_start_afresh():
    stuck = history(*[("build", "failed")] * 3)
    assert codes(review_one(TOOLS, "build", {}, stuck)) == []
    assert codes(review_one(TOOLS, "build", DOCS, [*stuck, user("Try the docs again")])) == []


@pytest.mark.parametrize(
    ("name", "effect", "said", "expected"),
    [
        ("pay", "write", "Pay for the docs", ["call_duplicated"]),
        ("pay", "write", "Pay for the docs twice", []),
        ("pay", "read", "Pay for the docs", []),
        ("roll_die", "write", "Roll for the docs", []),
    ],
)
def test_a_write_twice_in_one_reply_is_doubted(name, effect, said, expected):
    reply = calling(name, DOCS)
    reply["tool_calls"] += calling(name, DOCS, "call_2")["tool_calls"]
    review = Mender([definition(name, {"target": "string"}, effect=effect)]).review(reply, [user(said)])
    assert [codes(call) for call in review.calls] == [expected] * 2


def test_two_calls_in_turn_without_progress_are_doubted():
    stuck = history(*[("edit", "ok"), ("build", "failed")] * 3)
    assert codes(review_one(TOOLS, "edit", DOCS, stuck)) == ["calls_alternating"]
    moving = history(*[step for left in "321" for step in (("edit", "ok"), ("build", f"{left} errors"))])
    assert codes(review_one(TOOLS, "edit", DOCS, moving)) == []
    polling = history(*[("get_status", "queued"), ("edit", "ok")] * 4)
    assert codes(review_one(TOOLS, "get_status", DOCS, polling)) == []


@pytest.mark.parametrize(
    ("steps", "said", "expected"),
    [
        ([("build", "Error: the docs are locked")], [], ["refusal_repeated"]),
        ([("build", "错误：文档已锁定")], [], ["refusal_repeated"]),
        ([("build", "Error: the docs are locked")], [user("Yes, the docs")], ["refusal_repeated"]),
        ([("build", "Error: the docs are locked")], [user("I unlocked the docs, try again")], []),
        ([("build", "Error: the docs are locked"), ("edit", "ok")], [], []),
        ([("build", "Error: the request timed out")], [], []),
    ],
)
def test_a_refused_write_with_nothing_changed(steps, said, expected):
    assert codes(review_one(TOOLS, "build", DOCS, history(*steps) + said)) == expected


@pytest.mark.parametrize(
    ("steps", "asked", "said", "expected"),
    [
        ([("send_copy", "sent")], "Send the docs", [], ["write_repeated"]),
        ([("send_copy", "sent"), ("get_status", "fine")], "Send the docs", [], ["write_repeated"]),
        ([("send_copy", "sent")], "Send the docs twice", [], []),
        ([("send_copy", "sent")] * 2, "Send the docs twice", [], ["write_repeated"]),
        ([("send_copy", "sent")], "Send the docs", [user("And once more")], []),
        ([("send_copy", "sent"), ("edit", "ok")], "Send the docs", [], []),
        ([("send_copy", '{"error": "busy"}')], "Send the docs", [], []),
    ],
)
def test_a_write_that_has_succeeded(steps, asked, said, expected):
    tools = [*TOOLS, definition("send_copy", {"target": "string"})]
    assert codes(review_one(tools, "send_copy", DOCS, [user(asked), *history(*steps)[1:], *said])) == expected
