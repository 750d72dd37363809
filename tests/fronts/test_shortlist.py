from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from tests.cases import calling, definition, result, user
from tests.routing.shop import ENGLISH, LARGE, SUBJECTS, VERBS
from toolmend import Policy
from toolmend.fronts.shortlist import Shortlist
from toolmend.reading.messages import read_messages
from toolmend.schema.toolset import Toolset

TOOLSET = Toolset.of(LARGE)


def shortlist(searchable=True, limit=None, toolset=TOOLSET, **routing):
    return Shortlist.of(toolset, Policy(routing={"shortlist": True} | routing), searchable=searchable, limit=limit)


def names(listing, *messages, **options):
    return [offer.name for offer in listing.offers(read_messages(messages), **options)]


def searching(query):
    return calling("search_tools", {"query": query})


@pytest.mark.parametrize(
    ("tools", "setting", "searchable", "is_on"),
    [
        (LARGE, None, True, True),
        (LARGE, None, False, False),
        (LARGE, True, False, True),
        (LARGE, False, True, False),
        (ENGLISH, True, True, False),
    ],
)
def test_when_it_applies(tools, setting, searchable, is_on):
    assert (shortlist(searchable, toolset=Toolset.of(tools), shortlist=setting) is not None) == is_on


def test_starts_with_the_search_tool_then_the_fixed_ones_then_the_best():
    listed = names(shortlist(always=["list_badge"]), user("export the invoice"))
    assert listed[:3] == ["search_tools", "list_badge", "export_invoice"]
    assert len(listed) == 18


def test_grows_only_for_a_new_subject():
    listing, first = shortlist(), user("export the invoice")
    opening = names(listing, first)
    for text in ("thanks", "yes", "now archive that invoice"):
        assert names(listing, first, user(text)) == opening
    grown = names(listing, first, user("rename the webhook"))
    assert grown[: len(opening) + 1] == [*opening, "rename_webhook"]


def test_a_search_lists_what_it_finds():
    listing, asked = shortlist(), user("do the usual")
    told = listing.search_tool.function(query="share a dataset")
    assert told.splitlines()[1] == "- share_dataset: Share a dataset."
    assert "share_dataset" not in names(listing, asked)
    listed = names(shortlist(), asked, searching("share a dataset"), result(told))
    assert {line[2:].partition(":")[0] for line in told.splitlines()[1:]} <= set(listed)


def test_a_search_that_finds_nothing_gives_names_to_search_by():
    assert "rename_parcel" in shortlist().search("zzz")
    assert shortlist().search("rename_parcel, list_badge").splitlines()[1:3] == [
        "- rename_parcel: Rename a parcel.",
        "- list_badge: List a badge.",
    ]


@pytest.mark.parametrize("arguments", ["{", "[]", {"query": 3}])
def test_a_broken_search_adds_nothing(arguments):
    assert names(shortlist(), user("hi"), calling("search_tools", arguments)) == names(shortlist(), user("hi"))


def test_called_and_forced_tools_are_listed():
    listed = names(shortlist(False), user("hi"), calling("functions.share_budget", {}), forced=["list_webhook"])
    assert listed[-2:] == ["share_budget", "list_webhook"]


def test_without_a_search_tool_a_foreign_request_gets_all_that_fit():
    listed = names(shortlist(False), user("导出发票"))
    assert len(listed) == 128 and "export_invoice" in listed


def test_the_search_tool_takes_no_name_that_is_in_use():
    toolset = Toolset.of([*LARGE, definition("search_tools", {})])
    assert shortlist(toolset=toolset).search_tool.name == "more_search_tools"


@pytest.mark.parametrize("searchable", [True, False])
def test_a_full_list_still_takes_what_is_needed(searchable):
    listing, messages = shortlist(searchable, limit=20, always=["list_badge"]), []
    for subject in SUBJECTS:
        messages += [user(f"archive the {subject}"), *([searching(f"archive {subject}")] * searchable)]
        listed = names(listing, *messages)
        assert len(listed) <= 20 and {f"archive_{subject}", "list_badge"} <= set(listed)


PHRASES = st.builds("{} {}".format, st.sampled_from(VERBS), st.sampled_from([*SUBJECTS, "发票发票", ""]))
STEPS = PHRASES.map(user) | PHRASES.map(searching) | PHRASES.map(lambda text: calling(text.replace(" ", "_"), {}))
LISTINGS = {(searchable, limit): shortlist(searchable, limit) for searchable in (True, False) for limit in (2, 30, 128)}


@given(PHRASES, st.lists(STEPS, max_size=10), st.sampled_from(list(LISTINGS)))
def test_it_only_appends_until_it_is_full_and_never_passes_the_limit(opening, steps, kind):
    lists = [names(LISTINGS[kind], user(opening), *steps[:end]) for end in range(len(steps) + 1)]
    for earlier, later in pairwise(lists):
        assert 0 < len(later) <= kind[1]
        assert later[: len(earlier)] == earlier or len(later) == kind[1]


def test_keeps_the_tool_that_carries_structured_output():
    toolset = Toolset.of([*LARGE, definition("final_result", {"answer": "string"})])
    assert "final_result" in names(shortlist(toolset=toolset), user("export the invoice"))
