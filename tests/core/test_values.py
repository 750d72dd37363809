from toolmend.core.memo import TextMemo
from toolmend.core.values import ABSENT, leaves, show_path, value_at, with_values
from toolmend.languages import LANGUAGES, language_of

ORDER = {"items": [{"sku": "A"}, {"sku": "B"}], "note": None}


def test_paths():
    assert show_path(("items", 1, "sku")) == "items[1].sku"
    assert value_at(ORDER, ("items", 1, "sku")) == "B"
    assert value_at(ORDER, ("note",)) is None
    assert value_at(ORDER, ("items", 2)) is value_at(ORDER, ("note", "x")) is ABSENT
    assert list(leaves(ORDER)) == [(("items", 0, "sku"), "A"), (("items", 1, "sku"), "B"), (("note",), None)]


def test_with_values_sets_and_removes_in_a_copy():
    changes = {("items", 0): ABSENT, ("items", 1, "sku"): "C", ("ship", "to"): "Oslo", ("note",): ABSENT}
    assert with_values(ORDER, changes) == {"items": [{"sku": "C"}], "ship": {"to": "Oslo"}}
    assert ORDER == {"items": [{"sku": "A"}, {"sku": "B"}], "note": None}


def test_memo_is_bounded_by_size():
    memo = TextMemo(len, budget=10_000)
    assert [memo["x" * size] for size in range(1000, 3000, 50)][-1] == 2950
    assert memo["y" * 20_000] == 20_000
    assert sum(map(len, memo)) <= 10_000


def test_language_goes_by_the_larger_share():
    assert language_of("帮我查 order SO-1 的状态") == LANGUAGES["zh"]
    assert language_of("Please send the parcel to 王伟 at the office") == LANGUAGES["en"]
