"""An application's own checks."""

import asyncio

import anyio
import pytest

from tests.cases import calling, definition, result, review_one, user
from toolmend import DefinitionError, Finding, Kind, Mender, Policy, Tool
from toolmend.core.approval import HeldCall
from toolmend.core.conversation import Conversation

TOOLS = [definition("lend", {"book": "string"}), definition("loans", {}, effect="read")]
SEEN = [user("Lend me Emma"), calling("loans", {}), result({"overdue": 2})]


def nothing_overdue(call, seen):
    if any('"overdue": 2' in past.result for past in seen.calls):
        yield Finding("books_overdue", Kind.FAULT, message=f"{call.arguments['book']} must wait for the overdue books.")


def lend(check, messages=SEEN):
    return review_one(TOOLS, "lend", {"book": "Emma"}, messages, Policy(checks=[check]))


@pytest.mark.parametrize("check", [nothing_overdue, f"{__name__}:nothing_overdue"])
def test_a_check_sees_the_conversation_and_brings_its_own_message(check):
    call = lend(check)
    assert call.verdict == "retry" and "Emma must wait" in call.correction
    assert lend(check, SEEN[:1]).verdict == "run"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [(None, "run"), (True, "run"), ([], "run"), (False, "retry"), ("Not today.", "retry"), ("", "retry"), (0, "retry")],
)
def test_what_a_check_may_return(answer, verdict):
    assert lend(lambda call, seen: answer).verdict == verdict


def test_a_check_cannot_change_a_call():
    call = lend(lambda call, seen: Finding("swap", Kind.FORM, ("book",), before="Emma", after="Persuasion"))
    assert (call.verdict, call.arguments, call.repairs) == ("retry", {"book": "Emma"}, ())


def test_a_check_that_raises_blocks_and_its_error_stays_out_of_the_correction():
    call = lend(lambda call, seen: int("hunter2"))
    assert [one.code for one in call.problems] == ["check_failed"] and "hunter2" not in call.correction


def test_an_async_check_runs_with_or_without_a_loop():
    loops = []

    async def ask_the_desk(call, seen):
        loops.append(asyncio.get_running_loop())
        return "The desk says no."

    async def findings(call, seen):
        yield Finding("desk", Kind.FAULT)

    async def serve():
        return asyncio.get_running_loop(), lend(ask_the_desk), await anyio.to_thread.run_sync(lend, ask_the_desk)

    own, *calls = asyncio.run(serve())
    assert loops[1] is own
    assert {call.verdict for call in (*calls, lend(ask_the_desk), lend(findings))} == {"retry"}


def test_a_tool_without_a_schema_is_checked_too():
    policy = Policy(checks=[lambda call, seen: "rm" not in call.arguments["input"]])
    assert [review_one([Tool("shell")], "shell", one, policy=policy).verdict for one in ("ls", "rm x")] == [
        "run",
        "retry",
    ]


@pytest.mark.parametrize(
    "check", ["no_such_module:check", f"{__name__}:nothing", f"{__name__}:TOOLS", lambda call: None]
)
def test_a_check_that_cannot_work_is_an_error_at_once(check):
    with pytest.raises(DefinitionError, match="checks: "):
        Mender([], Policy(checks=[check]), lenient=True)


def test_beside_own_codes_a_misspelt_one_of_ours_is_still_refused():
    Policy(checks=[nothing_overdue], findings={"books_overdue": "shadow"})
    with pytest.raises(DefinitionError, match="write_repeated"):
        Policy(checks=[nothing_overdue], findings={"write_repeted": "shadow"})


def test_a_question_that_comes_up_at_the_yes_bars_the_call():
    mender = Mender(TOOLS, Policy(checks=[lambda call, seen: Finding("edition", Kind.QUESTION, message="Which?")]))
    assert not mender.still_allows([HeldCall("1", "lend", {"book": "Emma"}, "")], Conversation())
