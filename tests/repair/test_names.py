import pytest

from tests.cases import calling, codes, definition, review_one
from toolmend import Mender, Tool


def tools(names, effect="write"):
    return [definition(name, {}, effect=effect) for name in names.split()]


@pytest.mark.parametrize(
    ("advertised", "sent"),
    [
        ("crm-add_lead", "crm.add_lead"),
        ("crm-add_lead", "CrmAddLead"),
        ("crm-add_lead", "functions.crm-add_lead"),
        ("crm-add_lead", "functions.crm.add_lead"),
        ("crm-add_lead", "add_lead"),
        ("mcp__crm__add_lead", "add_lead"),
        ("add_lead", "default_api:add_lead"),
        ("add_lead", " `add_lead`\n"),
        ("add_lead", "add\\_lead"),
        ("add_lead", "add_lead()"),
        ("add_lead", "functions.add_lead:2"),
        ("add_lead", "add_lead<|channel|>analysis"),
        ("add_lead", "add_leadadd_leadadd_lead"),
        ("订单.查询", "订单_查询"),
        ("订单:查询", "订单：查询"),
    ],
)
def test_spelling_is_mended(advertised, sent):
    call = review_one(tools(f"{advertised} other"), sent, {})
    assert (call.verdict, call.name, codes(call)) == ("run", advertised, ["name_form"])


@pytest.mark.parametrize(
    ("advertised", "sent"),
    [
        ("lock_door", "unlock_door"),
        ("set_limit", "get_limit"),
        ("list_users", "list_user"),
        ("export_v1", "export_v2"),
        ("report_1_12", "report_11_2"),
        ("insert_rows", "invert_rows"),
        ("sync_files", "async_files"),
        ("get_contract", "get_contact"),
        ("list_country", "list_county"),
        ("get_trial", "get_trail"),
        ("user.delete", "assistant.delete"),
        ("call.end", "action.end"),
        ("force-push", "push"),
        ("bulk-drop-table", "drop-table"),
        ("live__deploy", "test__deploy"),
        ("live.deploy", "test.deploy"),
        ("add_lead", "add_leadadd_note"),
        ("add_lead", ""),
        ("add_lead", " " * 100_000),
    ],
)
def test_another_name_is_refused_even_for_a_read(advertised, sent):
    call = review_one(tools(advertised, "read"), sent, {})
    assert (call.verdict, call.tool, codes(call)) == ("retry", None, ["name_unknown"])


@pytest.mark.parametrize("sent", ["serach_notes", "search_nottes", "searchh_notes", "archive.search_notes"])
def test_a_guess_runs_only_a_read(sent):
    assert review_one(tools("search_notes", "read"), sent, {}).verdict == "run"
    call = review_one(tools("search_notes"), sent, {})
    assert call.verdict == "retry"
    assert 'Did you mean "search_notes"' in call.correction
    assert f"The call to {sent} was not run" in call.correction


@pytest.mark.parametrize(
    ("advertised", "sent"),
    [("a-b_c a_b-c", "a.b.c"), ("crm-find hr-find", "find"), ("read_record read_records", "read_recodrs")],
)
def test_two_candidates_are_both_named(advertised, sent):
    call = review_one(tools(f"{advertised} other", "read"), sent, {})
    assert (call.verdict, codes(call)) == ("retry", ["name_ambiguous"])
    assert all(name in call.correction for name in advertised.split())
    assert "other" not in call.correction


@pytest.mark.parametrize("name", ["a.b", "a_b", "A_b", "functions.a_b"])
def test_an_exact_name_wins(name):
    call = review_one(tools("a.b a_b A_b functions.a_b"), name, {})
    assert (call.name, codes(call)) == (name, [])


def test_a_resolver_goes_first_and_can_choose_only_what_is_advertised():
    def resolver(name, advertised):
        return {"Second": advertised[0], "stranger": Tool("stranger")}.get(name)

    mender = Mender(tools("first second"), resolver=resolver)
    calls = [mender.review(calling(name, {})).calls[0] for name in ("Second", "SECOND", "stranger")]
    assert [(call.verdict, call.name) for call in calls] == [("run", "first"), ("run", "second"), ("retry", "stranger")]


@pytest.mark.parametrize(
    "sent",
    [
        "functions_add_lead",
        "<tool_call>add_lead",
        "[TOOL_CALLS]add_lead[ARGS]",
        "add_lead<arg_key>",
        "add_lead>",
        "\u200badd_lead",
        "assistant<|channel|>commentary to=functions.add_lead",
        "add_lead<|end|><|start|>assistant<|channel|>commentary",
    ],
)
def test_markup_around_a_name_is_removed(sent):
    call = review_one(tools("add_lead"), sent, {})
    assert (call.verdict, call.name) == ("run", "add_lead")


@pytest.mark.parametrize(
    "sent", ["purge</arg_key><arg_value>drafts", "purge<|channel|>folder=drafts", "functions_purge"]
)
def test_words_beside_a_name_are_not_thrown_away(sent):
    assert review_one([definition("purge", {"folder": "string"})], sent, {}).verdict == "retry"


@pytest.mark.parametrize(
    ("advertised", "sent", "verdict"),
    [
        ("transfer-balance", "balance", "retry"),
        ("git__delete-branch", "branch", "retry"),
        ("transfer-balance", "transfer_balance", "run"),
        ("invoices-refund", "refund", "run"),
        ("web-search", "search", "run"),
    ],
)
def test_a_bare_word_that_may_lack_its_verb_is_only_a_guess(advertised, sent, verdict):
    call = review_one(tools(advertised), sent, {})
    assert (call.verdict, call.name) == (verdict, advertised)
