import gc
import random
import subprocess
import sys
import weakref

import pytest

from toolmend import Router
from toolmend.languages import ENGLISH
from toolmend.routing.actions import Action, asked_for, without_idle_verbs
from toolmend.routing.value_finder import VALUES
from toolmend.routing.values import may_have_values
from toolmend.text.units import AFTER, BEFORE


@pytest.mark.parametrize(
    "text",
    [
        "pay half", "send it there", "the previous parcel", "those too", "open notes.txt", "call it 'spare'",
        "write to Ines", "due in may", "by easter", "a dozen eggs",
        "the same seat", "三箱苹果",
    ],
)  # fmt: skip
def test_the_quick_test_lets_every_kind_of_value_through(text):
    assert may_have_values(text)


def test_what_the_quick_test_turns_away_has_no_value():
    phrases = [group for words in ENGLISH.times.WORDS.values() for group in ([words] if type(words) is str else words)]
    words = {word for group in phrases for word in group.replace("|", " ").split()}
    words |= {*AFTER, *BEFORE, *ENGLISH.grammar.STOP_WORDS}
    plain, draw = sorted(word for word in words if not may_have_values(word)), random.Random(0)
    texts = [" ".join(draw.choices(plain + ["a", "the", "of"] * 40, k=12)) for _ in range(1000)]
    turned_away = [text for text in texts if not may_have_values(text)]
    assert len(turned_away) > 500
    assert [text for text in turned_away if VALUES[text]] == []


@pytest.mark.parametrize(
    "text",
    [
        "DON'T cancel",
        "dont cancel",
        "don’t cancel",
        "never delete",
        "I want a",
        "need a",
        "get rid",
        "别取消",
        "无需退款",
    ],
)
def test_idle_verbs_are_found_however_they_are_put(text):
    assert without_idle_verbs(f"{text} it") != f"{text} it"


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        *(
            (text, {Action.UNDO})
            for text in ("switch it off", "stop billing me", "undo it", "reverse the fee", "不要了")
        ),
        *((text, {Action.LOOK}) for text in ("hello, can i cancel", "退款了没，急", "show refund requests")),
        ("show it, cancel it", {Action.LOOK, Action.UNDO}),
        *((text, set()) for text in ("tell Ines", "check out")),
    ],
)
def test_only_a_plain_order_is_spared_the_reading_by_clauses(text, asked):
    assert asked_for(text) == asked


def test_a_request_without_values_does_not_load_what_reads_them():
    program = """import sys, toolmend
toolmend.Router([{'name': 'track_parcel'}]).route('Where is my parcel?')
assert not {'toolmend.when', 'toolmend.seen', 'toolmend.reading'} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_dropped_router_frees_its_tools_without_the_garbage_collector():
    router = Router([{"name": "track_parcel"}])
    router.route("Track my parcel")
    offer = weakref.ref(router.toolset.offers[0])
    gc.disable()
    try:
        del router
        assert offer() is None
    finally:
        gc.enable()


def test_a_pointer_is_found_beside_a_time_and_not_inside_it():
    kinds = [[one.kind for one in VALUES[text]] for text in ("last week", "the last box, last week")]
    assert kinds == [["time"], ["reference", "time"]]
