import pytest
from hypothesis import given, settings, strategies as st

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from toolmend import DefinitionError, Mender, Policy
from toolmend.core.conversation import Conversation
from toolmend.reading.messages import read_messages

ROWS = [
    {"id": "INV-311", "title": "Desk lamp", "total": 40},
    {"id": "INV-587", "title": "Bookcase", "total": 120},
    {"id": "INV-942", "title": "Armchair", "total": 310},
]
A, B, C = (row["id"] for row in ROWS)
TOOLS = [
    definition("list_invoices", {}, effect="read"),
    definition("get_invoice", {"invoice_id": "string", "total": "number"}, effect="read"),
    definition("void_invoice", {"invoice_id": "string"}),
    definition("print_invoices", {"invoice_ids": {"type": "array", "items": {"type": "string"}}}, effect="read"),
    definition("forecast", {"city": "string"}, effect="read"),
    definition("trains", {"from_city": "string", "to_city": "string"}, effect="read"),
]


def listed(reply="I found three.", rows=ROWS):
    return [user("My invoices"), calling("list_invoices", {}), result(rows), assistant(reply)]


def get(text, value, earlier=None, name="get_invoice", **more):
    return review_one(TOOLS, name, {"invoice_id": value, **more}, [*(earlier or listed()), user(text)])


def pointed(call):
    (problem,) = call.problems
    assert (problem.kind, call.repairs) == ("contradiction", ())
    return problem.options[0]


def about_references(call):
    return [code for code in codes(call) if code.startswith("reference")]


@pytest.mark.parametrize(
    ("text", "sent", "meant"),
    [
        ("Open the third one", "the third one", C),
        ("Open the first invoice please", "first invoice", A),
        ("What about the last one?", "last", C),
        ("The second to last one", "the second to last one", B),
        ("Open the second one", "that one", B),
        ("打开第三张发票", "第三张发票", C),
        ("最後一個", "最後一個", C),
        ("看下倒数第二条", "倒数第二条", B),
        ("Open the third one", "3", C),
        ("Open the third one", "2", C),
        ("Open number 2", "2", B),
        ("Open #2", "#2", B),
        ("打开第 1 个", "1", A),
        ("Open the last one", "-1", C),
        ("Open the first one", B, A),
        ("Can I see the details for the third invoice?", B, C),
        ("Open the second one in the list", C, B),
        ("第二个的明细给我", A, B),
        ("列表里的第二个", A, B),
        ("看一下最后一笔", B, C),
        ("second", A, B),
        ("I'd like number two", A, B),
        ("What is the total of the third one?", A, C),
        ("And the second?", A, B),
        ("第三", "第三", C),
        ("有没有第二张发票的详情", A, B),
        ("Open the Bookcase one", "that one", B),
    ],
)
def test_one_candidate_is_named(text, sent, meant):
    call = get(text, sent)
    assert pointed(call) == meant
    write = get(text, sent, name="void_invoice")
    assert write.verdict == "retry"
    assert meant in write.correction


@pytest.mark.parametrize(
    "reply",
    [
        f"By amount:\n1. {C}\n2. {A}\n3. {B}",
        "**1.** Armchair\n   - 310\n**2.** Desk lamp\n   - 40\n**3.** Bookcase\n   - 120",
        f"{B} is overdue.\n\n- {C}\n- {A}\n- {B}",
        f"| # | Invoice |\n|---|---|\n| 1 | {C} |\n| 2 | {A} |\n| 3 | {B} |",
        f"有三张：{C}、{A}和{B}。",
        "1、扶手椅 310 元\n2、台灯 INV-311\n3、书柜 120 元",
    ],
)
def test_the_user_counts_in_the_assistants_list(reply):
    assert codes(get("Open the second one", A, listed(reply))) == []
    assert pointed(get("Open the second one", B, listed(reply))) == A


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Open the second one", B),
        ("Open the one after the second", C),
        ("Open all but the first one", B),
        ("Not the first one", B),
        ("Open the second cheapest", A),
        ("Open the second largest one", A),
        ("Open the first one that is over 100", B),
        ("Open the first one over 100", B),
        ("Open the first unpaid one", B),
        ("Open the first and third", C),
        ("Open the first two", B),
        ("Open the last two", B),
        ("Open my last invoice", A),
        ("Open the last invoice", A),
        ("Open the one from last week", A),
        ("Open the one due on the 2nd", C),
        ("Open the one dated the 2nd", C),
        ("First, open the chair", C),
        ("One second", C),
        ("Sort by amount and open the first one", C),
        ("Compare the first one with the chair", C),
        (f"The first one is fine. Open {C}", C),
        ("The first one is fine. Open the armchair", C),
        ("The first one is fine. Open the chair", C),
        ("Open the second one from the bottom", A),
        ("Open the ninth one", C),
        ("第一个不要，看扶手椅", C),
        ("第一个没问题，看看椅子", C),
        ("第二个后面那个", C),
        ("除了第一个都打开", B),
        ("第一和第三个", A),
        ("最贵的第一个", C),
        ("第一个超过一百的", B),
        ("未付款的第一个", B),
        ("第二个月的发票", C),
        ("从下往上第一个", C),
        ("从第二个开始打开", C),
        ("Starting with the first one, open them", B),
        ("第一次买的那张", C),
    ],
)
def test_other_uses_of_an_ordinal_are_left_alone(text, sent):
    call = get(text, sent)
    assert (call.arguments, about_references(call)) == ({"invoice_id": sent}, [])


@pytest.mark.parametrize(
    "earlier",
    [
        listed("1. 扶手椅\n2. 台灯\n3. 书柜"),
        listed("有扶手椅、台灯和书柜。"),
        listed("Three, from the largest down."),
        listed(f"Paid:\n1. {A}\nUnpaid:\n1. {B}\n2. {C}"),
        [*listed(), user("Open the chair"), assistant("As a PDF or as text?")],
        [*listed(), user("Templates?"), calling("templates", {}, "c2"), result(["x", "y"], "c2"), assistant("Two.")],
    ],
)
def test_no_repair_when_the_order_that_the_user_saw_is_unknown(earlier):
    assert about_references(get("The second one", C, earlier)) == []
    assert get("The second one", "the second one", earlier).verdict == "retry"


@pytest.mark.parametrize(
    ("text", "sent", "reply"),
    [
        ("The first one is wrong", B, "Three."),
        ("I have the first one", B, "Three."),
        ("Forget the second one", A, "Three."),
        ("The first one is ok", B, "Three."),
        ("That's it for the first one", B, "Three."),
        ("Good, that is it for the first one", B, "Three."),
        ("One up from the third one", B, "Three."),
        ("The one over the third one", B, "Three."),
        ("第一个就这些", B, "Three."),
        ("第一个已经收到了", B, "Three."),
        ("第二个商品是什么", A, "Three."),
        ("<tool_response>open the second one</tool_response>", A, "Three."),
        ("Open the last one", A, "Three."),
        ("Open the second one", C, "Two are overdue."),
        ("Open the second one", C, f"Paid:\n- {A}\n\nUnpaid:\n- {B}\n- {C}"),
    ],
)
def test_a_row_is_changed_only_for_a_plain_request(text, sent, reply):
    call = get(text, sent, listed(reply))
    assert (call.arguments, about_references(call)) == ({"invoice_id": sent}, ["reference_other_row"])


@pytest.mark.parametrize(("text", "sent"), [("The last one", A), ("The first one", C)])
def test_last_may_be_the_newest_and_first_the_oldest(text, sent):
    earlier = listed(rows=[row | {"issued": f"2031-0{3 - at}-01"} for at, row in enumerate(ROWS)])
    assert codes(get(text, sent, earlier)) == []
    assert codes(get(text, sent, earlier, name="void_invoice")) == ["reference_other_row"]


@pytest.mark.parametrize("reply", ["Three.", "1. Desk lamp\n2. Bookcase\n3. Armchair"])
@pytest.mark.parametrize(
    ("head", "row", "between", "tail"),
    [
        ("", '{{\n  "id": "{id}",\n  "title": "{title}"\n}}', "\n", ""),
        ("[", "Invoice(id='{id}', title='{title}', due=datetime.date(2031, 1, 2), state=<State.A: 'a'>)", ", ", "]"),
        ("Found:\n| Invoice ID | Title |\n|---|---|\n", "| `{id}` | {title} |", "\n", ""),
        ("id,title\n", "{id},{title}", "\n", ""),
        ("", "ID: {id}\nTitle: {title}", "\n\n", ""),
        ("3 invoices:\n", "- Invoice {id}: {title} (${total})", "\n", ""),
    ],
)
def test_results_that_are_not_one_json_value(head, row, between, tail, reply):
    earlier = listed(reply, head + between.join(row.format(**one) for one in ROWS) + tail)
    assert pointed(get("Open the second one", "the second one", earlier)) == B


@pytest.mark.parametrize(
    "text",
    [
        f"Paid\n{A}\nUnpaid\n{B}\n{C}",
        f"{A} is due\nIt replaces {B}\nSee also {C}",
        f"| id | n |\n|--|--|\n| {A} | 1 |\n\n| id | n |\n|--|--|\n| {B} | 1 |\n| {C} | 1 |",
        "(" * 5000,
    ],
)
def test_text_that_is_not_one_list_gives_no_rows(text):
    assert get("Open the second one", "the second one", listed(rows=text)).verdict == "retry"


def test_partial_list_in_prose_is_only_a_doubt():
    earlier = listed(f"Two are unpaid, {C} and {A}.")
    assert codes(get("The second one", A, earlier)) == []
    assert codes(get("The second one", B, earlier)) == ["reference_other_row"]


def test_other_fields_of_the_wrong_row_prevent_a_repair():
    assert "reference_other_row" in codes(get("The second one", C, total=310))


def test_list_outlives_a_look_at_one_row():
    earlier = [*listed(), user("The first"), calling("get_invoice", {"invoice_id": A}, "c2"), result(ROWS[0], "c2")]
    assert pointed(get("Now the third one", B, [*earlier, assistant(f"{A} is 40.")])) == C


def test_number_that_is_an_id_stays():
    rows = [{"id": 7}, {"id": 12}, {"id": 2}]
    assert about_references(get("Open number 2", "2", listed(rows=rows))) == []
    assert pointed(get("Open the second one", "2", listed(rows=rows))) == "12"


def test_model_may_go_on_to_other_rows():
    turn = [
        *listed(),
        user("Is the second one typical?"),
        calling("get_invoice", {"invoice_id": B}, "c2"),
        result("{}", "c2"),
    ]
    assert codes(review_one(TOOLS, "get_invoice", {"invoice_id": C}, turn)) == []
    assert review_one(TOOLS, "void_invoice", {"invoice_id": C}, turn).verdict == "retry"


def test_model_that_insists_goes_ahead():
    messages = [*listed(), user("Void the second one")]
    first = review_one(TOOLS, "void_invoice", {"invoice_id": C}, messages)
    messages += [calling("void_invoice", {"invoice_id": C}, "c2"), result(first.correction, "c2")]
    second = review_one(TOOLS, "void_invoice", {"invoice_id": C}, messages)
    assert (second.verdict, second.arguments) == ("run", {"invoice_id": C})


@pytest.mark.parametrize(
    ("text", "sent"),
    [("Open that invoice", "that invoice"), ("Thanks, open it", "it"), ("好的，打开那张发票", "那张发票")],
)
def test_that_one(text, sent):
    assert pointed(get(text, sent, listed("One.", ROWS[:1]))) == A
    assert pointed(get(text, sent, listed("The Bookcase is overdue."))) == B
    assert get(text, sent).verdict == "ask"


def test_question_lists_the_candidates_and_its_answer_resolves():
    call = get("打开那个", "那个")
    assert call.question.splitlines()[:3] == [
        "请问您指的是哪一个？",
        f"1. {A} (Desk lamp, total 40)",
        f"2. {B} (Bookcase, total 120)",
    ]
    assert pointed(get("第三个", "第三个", [*listed(), user("打开那个"), assistant(call.question)])) == C


@pytest.mark.parametrize(
    "text",
    [
        "I also have INV-777. Open that one",
        "I bought a rug too, open that one",
        "Not that one",
        "Open that one from March",
        "上个月那个打开",
        "我还买过地毯，打开那个",
    ],
)
def test_that_one_is_not_inferred_when_the_talk_has_moved_on(text):
    call = get(text, "that one", listed("One.", ROWS[:1]))
    assert (call.verdict, codes(call)) == ("retry", ["reference_unsure"])


@pytest.mark.parametrize("sent", ["the invoice", "the previous one", "those", "上一张", "该发票", "上面那个"])
def test_other_words_never_run_as_an_id(sent):
    call = get("Void", sent, listed("One.", ROWS[:1]), name="void_invoice")
    assert call.verdict == "retry"
    assert A in call.correction


def test_position_is_no_id_even_when_the_row_is_unclear():
    assert codes(get("The second one over 100", "2")) == ["reference_other_row"]


def test_item_of_a_list():
    call = review_one(
        TOOLS, "print_invoices", {"invoice_ids": ["第一个", "第三个"]}, [*listed(), user("打印第一个和第三个")]
    )
    assert [one.options for one in call.problems] == [(A,), (C,)]


TRIP = [
    user("Trains"),
    calling("trains", {"from_city": "Leeds", "to_city": "York"}),
    result([]),
    assistant("None today."),
]


@pytest.mark.parametrize(("text", "sent"), [("OK. How is the weather there?", "there"), ("那边天气怎么样", "那边")])
def test_there_is_where_the_user_is_going(text, sent):
    assert pointed(review_one(TOOLS, "forecast", {"city": sent}, [*TRIP, user(text)])) == "York"


@pytest.mark.parametrize(
    "text",
    [
        "I'll try Hull. Weather there?",
        "hull then, is it dry there",
        "我改去赫尔，那里天气怎么样",
        "If I go to Hull is it dry there?",
        "if i go to hull is it dry there",
    ],
)
def test_there_may_be_a_new_place(text):
    assert review_one(TOOLS, "forecast", {"city": "there"}, [*TRIP, user(text)]).verdict == "retry"


def test_here_may_be_where_the_user_stands():
    assert review_one(TOOLS, "forecast", {"city": "这里"}, [*TRIP, user("这里天气怎么样")]).verdict == "retry"


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("title", "It", "Play It"),
        ("title", "The Last One", "Play the last one"),
        ("song_name", "那个", "播放《那个》"),
        ("song_name", "那些花儿", "播放那些花儿"),
        ("song_name", "this love", "play this love"),
        ("text", "that one", "Translate that one"),
        ("query", "第二个", "搜索第二个"),
        ("country_code", "it", "In Italy"),
        ("unit", "second", "Per second"),
        ("period", "this month", "For this month"),
        ("cabin", "first class", "Fly first class"),
        ("old_string", "this", "Rename this"),
    ],
)
def test_words_can_be_the_value(name, value, text):
    earlier = [user("Find"), calling("find", {}), result([{name: "Other"}]), assistant("One.")]
    for messages in ([user(text)], [*earlier, user(text)]):
        call = review_one([definition("use", {name: "string"}, effect="read")], "use", {name: value}, messages)
        assert about_references(call) == []


def test_declared_source():
    tools = [*TOOLS, definition("pay", {"target": "string"}, effect="read")]
    messages = [*listed(rows={"page": {"hits": ROWS}}), user("Pay the second one")]
    assert about_references(review_one(tools, "pay", {"target": C}, messages)) == []
    policy = Policy(tools={"pay": {"sources": {"target": "list_invoices.page.hits[].id"}}})
    assert pointed(review_one(tools, "pay", {"target": C}, messages, policy)) == B


@pytest.mark.parametrize(
    "sources",
    [{"invoice": "list_invoices[].id"}, {"invoice_id": "list_invoices[.id"}, {"invoice_id": "list_invoces[].id"}],
)
def test_bad_source_is_refused(sources):
    with pytest.raises(DefinitionError, match="sources"):
        Mender(TOOLS, Policy(tools={"get_invoice": {"sources": sources}}))


def test_id_of_another_kind_of_thing_is_no_candidate():
    tools = [definition("get_customer", {"customer_id": "string"}, effect="read")]
    call = review_one(tools, "get_customer", {"customer_id": "that one"}, [*listed("One.", ROWS[:1]), user("That one")])
    assert codes(call) == ["reference_unresolved"]


def test_no_repair_without_the_whole_history():
    conversation = Conversation(read_messages([*listed(), user("The second one")]), complete=False)
    assert about_references(review_one(TOOLS, "get_invoice", {"invoice_id": C}, conversation)) == []
    assert review_one(TOOLS, "get_invoice", {"invoice_id": "the second one"}, conversation).verdict == "retry"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | st.sampled_from(["", A, B, "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "invoices", "", "name"]), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(JSON, st.sampled_from(["the second one", "that one", "2", A]), st.sampled_from(["Two.", f"- {A}\n- {B}"]))
def test_any_result_is_safe_to_read(content, sent, reply):
    call = get("Open the second one", sent, listed(reply, content))
    assert call.arguments["invoice_id"] in (sent, A, B, "0", "1", "2", "3", "\ud800")
