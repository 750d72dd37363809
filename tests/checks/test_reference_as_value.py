import pytest

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from tests.checks.invoices import ROWS, TOOLS, A, B, C, about_references, get, listed, pointed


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


def test_id_of_another_kind_of_thing_is_no_candidate():
    tools = [definition("get_customer", {"customer_id": "string"}, effect="read")]
    call = review_one(tools, "get_customer", {"customer_id": "that one"}, [*listed("One.", ROWS[:1]), user("That one")])
    assert codes(call) == ["reference_unresolved"]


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


def test_words_are_replaced_only_where_the_schema_refuses_them():
    tools = [definition("get_invoice", {"invoice_id": {"type": "string", "pattern": "^INV-"}}, effect="read")]
    sent = {"invoice_id": "the second one"}
    assert review_one(tools, "get_invoice", sent, [*listed(), user("The second one")]).arguments == {"invoice_id": B}
    assert get("The second one", "the second one").arguments == sent
