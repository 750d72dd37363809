import pytest

from tests.cases import calling, codes, definition, result, review_one, user

TOOLS = [definition("reserve", {"things": {"type": "array", "items": {"type": "string"}}}), definition("stock", {})]


def review(text, things, *later):
    return review_one(TOOLS, "reserve", {"things": things}, [user(text), *later])


@pytest.mark.parametrize(
    ("text", "sent", "missing"),
    [
        ("Reserve B-4, B-7 and B-9", ["B-4", "B-7"], "B-9"),
        ("Reserve B-4, B-7 and B-9", ["B-7", "B-9"], "B-4"),
        ("Reserve the drill, the step ladder and the saw", ["drill", "saw"], "step ladder"),
        ("Reserve it for Ines and Bruno", ["Ines"], "Bruno"),
        ("预留电钻、梯子、手锯", ["电钻", "梯子"], "手锯"),
        ("Reserve drills, saws and also clamps", ["drills", "saws"], "clamps"),
        ("预留电钻、梯子和手锯", ["电钻", "手锯"], "梯子"),
        ("预留电钻、梯子和手锯", ["电钻", "梯子"], "手锯"),
        ("Reserve glue, tape, and string", ["glue", "string"], "tape"),
        ("Reserve a.py, b.py and c.py", ["a.py", "b.py"], "c.py"),
        ("Reserve B-4, B-7 and B-9", ["B-4", "B-9"], "B-7"),
    ],
)
def test_a_list_lacks_one_of_the_things_that_were_listed(text, sent, missing):
    (problem,) = review(text, sent).problems
    assert (problem.code, problem.kind, problem.evidence) == ("item_omitted", "contradiction", missing)
    assert codes(review(text, [*sent, missing])) == []


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Reserve B-4 and B-7, but not B-9", ["B-4", "B-7"]),
        ("B-4, B-7 and B-9 are free. Skip B-7 and reserve the rest", ["B-4", "B-9"]),
        ("B-4, B-7 and B-9 came in. B-7 is broken, so reserve the others", ["B-4", "B-9"]),
        ("Reserve the drill, the stepladder and the saw", ["drill", "step ladder", "saw"]),
        ("Reserve B-4, please, and B-9", ["B-4", "B-9"]),
        ("预留电钻、梯子，哦还有手锯", ["电钻", "梯子", "手锯"]),
        ("Reserve the drill and the saw and pay", ["drill", "saw"]),
        ("Reserve Salem, Oregon", ["Salem"]),
        ("Reserve B-4 and B-7 for job J-22", ["B-4", "B-7"]),
        ("Reserve a.py, b.py and commit", ["a.py", "b.py"]),
        ("Reserve glue, tape and checkout", ["glue", "tape"]),
        ("Reserve it for Ines, our designer, and Bruno", ["Ines", "Bruno"]),
        ("Reserve glue, large tube, and tape", ["glue", "tape"]),
        ("Reserve B-4 and B-7 stays", ["B-4"]),
        ("预留B-4，B-7退回", ["B-4"]),
        ("Reserve the newer of B-4 and B-7", ["B-7"]),
        ("I saw B-4 and B-7. Reserve the second", ["B-7"]),
        ("B-4和B-7重复了，留后一个", ["B-7"]),
        ("约张三、李四和我开会", ["张三", "李四"]),
    ],
)
def test_a_list_that_may_be_whole_passes(text, sent):
    assert "item_omitted" not in codes(review(text, sent))


def test_a_result_of_this_turn_may_explain_the_gap():
    assert codes(review("Reserve B-4 and B-7", ["B-4"], calling("stock", {}), result("B-7 is out"))) == []


def test_a_read_may_leave_out_a_region_or_what_it_has_fetched():
    tools = [definition("weather", {"cities": {"type": "array", "items": {"type": "string"}}}, effect="read")]
    earlier = [user("Oslo?"), calling("weather", {"cities": ["Oslo"]}), result({"Oslo": "rain"})]
    for sent, messages in [
        (["Austin", "Denver"], [user("Try Austin, Texas and Denver")]),
        (["Bergen"], [*earlier, user("Compare Oslo and Bergen")]),
    ]:
        assert codes(review_one(tools, "weather", {"cities": sent}, messages)) == []
