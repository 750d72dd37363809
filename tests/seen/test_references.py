import pytest

from tests.cases import assistant, calling, result, user
from tests.checks.invoices import ROWS, A, B, C, listed
from toolmend import Mender
from toolmend.core.conversation import Conversation
from toolmend.reading.messages import read_messages
from toolmend.seen.references import reference_facts


def facts(text, earlier):
    found = reference_facts(Mender([]).seen(Conversation(read_messages([*earlier, user(text)]))))
    assert all(text[start:end] == fact.words for (start, end), fact in found.items())
    return {fact.words: fact.meaning for fact in found.values()}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Void the last one", {"the last one": C}),
        ("第二张作废", {"第二张": B}),
        ("Void the desk lamp and the armchair", {"desk lamp": A, "armchair": C}),
        ("Void the one before the last one", {}),
        ("Is the desk free?", {}),
        ("The first quarter, please", {}),
        ("Void that one", {}),
        (f"Void {A}", {}),
    ],
)
def test_only_what_is_sure_is_a_fact(text, meant):
    assert facts(text, listed()) == {words: f'id "{value}"' for words, value in meant.items()}


def test_that_one_and_there():
    assert facts("Void that invoice", listed("One.", ROWS[:1])) == {"that invoice": f'id "{A}"'}
    trip = [
        user("Trains"),
        calling("trains", {"from_city": "Leeds", "to_city": "York"}),
        result([]),
        assistant("None."),
    ]
    assert facts("Any hotels there?", trip) == {"there": 'to_city "York"'}
    assert facts("Is there a bus?", trip) == {}
