"""Doubts on single values, under the default caution."""

import pytest

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from toolmend import Mender, Policy
from toolmend.core.conversation import Conversation, Message


def doubts(key, value, *messages, tool="update_record", about="", **options):
    kind = {str: "string", int: "integer", float: "number", list: "array", dict: "object"}[type(value)]
    tools = [definition(tool, {key: {"type": kind, "description": about}, "assignee": "string"}, [key])]
    history = [user(one) if isinstance(one, str) else one for one in messages]
    return codes(review_one(tools, tool, {key: value}, history, **options))


def looked_up(content):
    return calling("look_up", {}, "earlier"), result(content, "earlier")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("order_id", "<order_id>"),
        ("customer", "{{customer}}"),
        ("api_key", "YOUR_API_KEY"),
        ("recipient", "Jane Doe"),
        ("email", "someone@example.org"),
        ("city", "unknown"),
        ("city", "Your City"),
        ("phone", "138xxxx0000"),
        ("path", "/path/to/report.pdf"),
        ("file_path", "undefined"),
        ("body", "[object Object]"),
        ("body", "[Insert greeting here]"),
        ("url", "https://{host}/v2/items"),
        ("收件人", "张三"),
        ("地址", "请填写收货地址"),
        ("订单号", "<订单号>"),
        ("公司", "某某公司"),
    ],
)
def test_a_placeholder_is_doubted_unless_the_user_wrote_it(key, value):
    assert doubts(key, value, "Please update the record") == ["placeholder"]
    assert doubts(key, value, f"Please set it to {value}") == []


def test_a_word_for_nothing_may_be_code():
    assert doubts("pattern", "undefined", "Find the uninitialised variables") == []


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("pattern", "placeholder"),
        ("pattern", "TODO"),
        ("new_text", "<br>"),
        ("content", "<input disabled>"),
        ("template", "{name}"),
        ("query", "unknown"),
        ("command", "grep -rn '<div>' src && echo done"),
        ("limit", 37),
        ("timeout_ms", 4500),
        ("latitude", 59.91),
        ("currency", "NOK"),
        ("model_id", "whisper-3"),
        ("idempotency_key", "7f3a-99c1"),
    ],
)
def test_what_is_the_models_own_to_write_passes(key, value):
    assert doubts(key, value, "Please sort out the shop's front page") == []


def test_made_up_values_pass_when_the_user_asks_for_them():
    assert doubts("email", "jo@example.com", "Fill the record with dummy values") == []
    assert doubts("name", "example", "Try it out with any value") == []
    assert doubts("phone", "13912345678", "随便填一个手机号") == []


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("order_id", "RX-5521", "Cancel my order"),
        ("order_id", "552", "Cancel order 5521"),
        ("order_id", 552, "Cancel order 5521"),
        ("booking_reference", "QWKDHF", "取消我的预订"),
        ("user_id", 7, "Close my account"),
        ("order_ids", ["RX-1001", "RX-7733"], "Cancel RX-1001 and the other one"),
        ("email", "mira.holt@corp.io", "Write to Mira Holt, who is on corp.io"),
        ("tracking_number", "SF99812", "我的快递到哪了"),
    ],
)
def test_an_identifier_with_no_source_is_doubted(key, value, said):
    assert doubts(key, value, said) == ["identifier_unsourced"]


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("order_id", "RX-5521", "cancel rx5521"),
        ("order_id", "RX-5521", "取消订单5521"),
        ("order_id", "5521", "取消订单５５２１"),
        ("order_id", 12, "Cancel order twelve"),
        ("phone", "+14155550177", "Ring (415) 555-0177"),
        ("email", "mira@corp.io", "It is mira at corp dot io"),
    ],
)
def test_an_identifier_may_be_respelled(key, value, said):
    assert doubts(key, value, said) == []


def test_results_instructions_context_and_the_description_are_sources():
    assert doubts("order_id", "RX-5521", "Cancel it", *looked_up("orders:\\nRX-5521")) == []
    assert doubts("shop_id", "S-88", {"role": "system", "content": "You serve shop S-88."}, "Open up") == []
    assert doubts("shop_id", "S-88", "Open up", context={"shop": "S-88"}) == []
    assert doubts("region_id", 3, "Use the west", about="For example, 2 is east and 3 is west.") == []
    assert doubts("shop_id", "S-88", "Open up", about="The shop, such as S-88.") == ["identifier_unsourced"]


def test_the_last_digits_of_an_identifier_are_not_the_identifier():
    history = ["Show my cards", *looked_up({"id": "card_90114406"}), "Use the one ending in 4406"]
    assert doubts("card_id", "card_4406", *history) == ["identifier_unsourced"]
    assert doubts("card_id", "card_90114406", *history) == []


def test_a_new_thing_may_get_a_new_identifier_but_its_parent_may_not():
    assert doubts("board_id", "plans-27", "I need a board for plans", tool="create_board") == []
    assert doubts("board_id", "plans-27", "Note that we are late", tool="add_board_note") == ["identifier_unsourced"]
    assert doubts("board_id", "plans-27", "Put it up", tool="add_to_board") == ["identifier_unsourced"]


def test_absence_proves_nothing_where_part_of_the_conversation_is_unseen():
    photo = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}
    assert doubts("order_id", "RX-5521", photo, "Cancel this") == []
    assert doubts("order_id", "RX-5521") == []
    tools = [definition("cancel", {"order_id": "string"})]
    partial = Conversation([Message("user", "Cancel it")], complete=False)
    assert codes(review_one(tools, "cancel", {"order_id": "RX-5521"}, partial)) == []
    assert codes(review_one(tools, "cancel", {"order_id": "<order id>"}, partial)) == ["placeholder"]


def test_a_call_that_was_sent_back_is_no_source_and_the_doubt_stays_on_record():
    mender = Mender([definition("cancel", {"order_id": "string"}, effect="irreversible")])
    reply, history = calling("cancel", {"order_id": "RX-5521"}) | {"content": "Cancelling RX-5521"}, [user("Cancel it")]
    (first,) = mender.review(reply, history).calls
    (second,) = mender.review(reply, [*history, reply, result(first.correction)]).calls
    assert (first.verdict, second.verdict, codes(second)) == ("retry", "confirm", ["identifier_unsourced"])


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (1250.0, "Send $1,250.00"),
        (1250.5, "Send 1.250,50 euros"),
        (2500, "转两千五给她"),
        (35000, "转3.5万"),
        (4200, "Send forty-two hundred"),
        (1999, "Send $19.99"),
        (45, "Split the 135 among 3 of us"),
        (72, "Refund the 80, less 10%"),
        (61.5, "Refund the 20, the 30 and the 11.50"),
        (50, "Envía cincuenta a Lucía"),
    ],
)
def test_an_amount_may_be_written_or_worked_out_in_many_ways(value, said):
    assert doubts("amount", value, said) == []


def test_an_amount_with_no_source_is_doubted():
    assert doubts("amount", 250, "Refund order 1042") == ["number_unsourced"]
    assert doubts("amount", 250, "给订单1042退款") == ["number_unsourced"]
    assert doubts("party_size", 4, "Get us a table at Lume") == ["number_unsourced"]
    assert doubts("amount", 250, "Refund it", *looked_up({"total": 199})) == ["number_unsourced"]
    assert doubts("amount", 199, "Refund it", *looked_up({"total": 199})) == []
    assert doubts("amount", 250, "Refund it", assistant("I can offer 250."), "Fine") == []


def test_a_name_that_nobody_gave_is_doubted():
    agreed = ["I need a room", assistant("The Harbour Inn, for tonight?"), "Yes, please"]
    assert doubts("hotel", "Grand Majestic", *agreed) == ["text_unsourced"]
    assert doubts("hotel", "Harbour Inn", *agreed) == []


def test_a_percentage_is_held_to_the_scale_of_its_parameter():
    about = "The rate as a fraction."
    assert doubts("rate", 15, "Set the record's rate to 15%", about=about) == ["fraction_as_percentage"]
    assert doubts("rate", 0.15, "Set the record's rate to 15%", about=about) == []
    assert doubts("discount_percent", 0.15, "Take 15% off") == ["percentage_as_fraction"]
    assert doubts("discount_percent", 0.15, "Take 0.15% off") == []
    assert doubts("rate", 15, "Set the record's rate to 15%") == []


def test_only_a_prescribed_format_is_insisted_on():
    assert doubts("town", "Salem", "Move it to Salem", about="In the format 'City, State'.") == ["value_incomplete"]
    assert doubts("town", "Salem, OR", "Move it to Salem", about="In the format 'City, State'.") == []
    assert doubts("town", "Salem", "Move it to Salem", about="The city and state, e.g. Reno, NV") == []


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("notes", 'Leaks at night</notes>\n<parameter name="assignee">ana', "value_markup"),
        ("notes", "Leaks at night\n</parameter>\n</function>", "value_markup"),
        ("notes", "Leaks</arg_value><arg_key>assignee</arg_key><arg_value>ana", "value_markup"),
        ("notes", "Leaks at night<parameter=assignee>ana", "value_markup"),
        ("notes", "Leaks at night<|call|>", "value_markup"),
        ("command", "cd web &amp;&amp; npm test", "value_escaped"),
        ("company", "Marsh &amp; Sons", "value_escaped"),
        ("path", "D:\notes\todo.txt", "value_backslashes"),
        ("path", "D:\\work\report.txt", "value_backslashes"),
    ],
)
def test_damaged_text_is_doubted_unless_the_user_wrote_it_so(key, value, code):
    assert doubts(key, value, "Log the leak at Marsh & Sons") == [code]
    assert doubts(key, value, f"Store exactly this: {value}") == []


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("body", "<html><body>Marsh &amp; Sons</body>"),
        ("html", "Marsh &amp; Sons"),
        ("content", '<suite><parameter name="assignee">x</parameter></suite>'),
        ("content", 'END = "</tool_call>"\n'),
        ("content", "Don&apos;t"),
        ("content", "A:\tfirst\nB:\tsecond"),
        ("path", "D:\\notes\\todo.txt"),
    ],
)
def test_markup_that_is_content_passes(key, value):
    assert doubts(key, value, "Write the page for Marsh & Sons") == []


def test_an_invented_row_is_found_among_many_real_ones():
    ids = [f"RX-{10_000 + 7 * row}" for row in range(250)]
    history = ["Cancel them all", *looked_up(ids)]
    assert doubts("order_ids", ids, *history) == []
    assert doubts("order_ids", [*ids, "RX-99999"], *history) == ["identifier_unsourced"]


BASKET = looked_up(
    [{"sku": "A", "price": 19.99, "count": 3}, {"sku": "B", "price": 5.5, "count": 2}, {"price": 102, "count": 1}]
)


@pytest.mark.parametrize(
    ("said", "right", "wrong"),
    [("Pay for it all", 172.97, 171.5), ("Pay, with 8% tax", 186.81, 190.13), ("打八折结账", 138.38, 141.7)],
)
def test_a_total_of_a_result_has_a_source(said, right, wrong):
    earlier = ["My basket", *BASKET, assistant("Here it is.")]
    assert doubts("amount", right, *earlier, said) == []
    assert doubts("amount", wrong, *earlier, said) == ["number_unsourced"]


@pytest.mark.parametrize(
    ("key", "value", "sound", "unsound"),
    [
        ("guests", 2, "Record my wife and me", "Record me"),
        ("ticket_id", "T-103", "Update T-101 through T-105", "Update T-101 and T-105"),
        ("to", "qa@example.com", "Record a test message", "Record a test message to me"),
        ("to", "13912345678", "发给 139 1234 5678", "发给我"),
        ("team", "null", "The team called null", "Any record"),
        ("city", '"Oslo"', 'Record "Oslo"', "Record Oslo"),
        ("path", "src\new\test.py", "Record a file", r"Record src\new\test.py"),
        ("pattern", "\bcat\b", "Record \bcat\b", r"Record \bcat\b"),
        ("tags", ['["a", "b"]'], 'The one tag ["a", "b"]', "Tag it a and b"),
    ],
)
def test_the_request_decides(key, value, sound, unsound):
    assert doubts(key, value, sound) == []
    assert len(doubts(key, value, unsound)) == 1


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("text", 'hello", "assignee": "Ann', "value_encoded"),
        ("city", "\\u5317\\u4eac", "value_encoded"),
        ("city", '<|"北京<|"|', "value_markup"),
        ("order_id", "order_id", "placeholder"),
        ("address", "北京市某某路1号", "placeholder"),
    ],
)
def test_scraps_of_the_call_or_its_schema(key, value, code):
    assert code in doubts(key, value, "北京 hello Ann")


@pytest.mark.parametrize(
    ("key", "value"), [("query", '"slow food"'), ("text", '{"a": "b", "assignee": "c"}'), ("region_id", "us-east-1")]
)
def test_their_lookalikes_pass(key, value):
    assert doubts(key, value, "Record slow food in Virginia") == []


@pytest.mark.parametrize(
    ("key", "creating", "using"),
    [("coupon_code", "create_coupon", "add_coupon"), ("doc_id", "draft_document", "open_document")],
)
def test_what_is_created_gets_a_new_code(key, creating, using):
    assert doubts(key, "SPRING-77", "A coupon document", tool=creating) == []
    assert doubts(key, "SPRING-77", "A coupon document", tool=using) == ["identifier_unsourced"]


@pytest.mark.parametrize(("key", "value", "said"), [("company", "NFLX", "Netflix"), ("origin", "ORD", "Chicago")])
def test_a_short_code_for_a_name_is_common_knowledge(key, value, said):
    assert doubts(key, value, f"Update the record of {said}", policy=Policy(caution="careful")) == []


@pytest.mark.parametrize(
    ("tool", "about"),
    [
        ("close_issue", ""),
        ("getPullRequest", "The number"),
        ("look_up", "The order number"),
        ("merge", "Number of the pull request"),
        ("look_up", "订单号"),
    ],
)
def test_a_bare_number_that_says_which_must_have_a_source(tool, about):
    assert doubts("number", 4821, "Deal with the login one", tool=tool, about=about) == ["identifier_unsourced"]
    assert doubts("number", 4821, "Deal with #4821", tool=tool, about=about) == []
    assert doubts("number", 4821, "The login one", *looked_up([{"number": 4821}]), tool=tool, about=about) == []


@pytest.mark.parametrize(
    ("tool", "about"),
    [("list_issues", ""), ("buy_ticket", ""), ("get_issue", "Number of comments"), ("is_prime", "A whole number")],
)
def test_a_bare_number_that_says_how_many_is_no_identifier(tool, about):
    assert "identifier_unsourced" not in doubts("number", 25, "Go ahead with a few", tool=tool, about=about)
