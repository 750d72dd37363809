import html
import json
import re
import textwrap
import unicodedata

import pytest
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from tests.cases import assistant, calling, definition, result, review_one, user
from toolmend import Call, Finding, Verdict
from toolmend.core.approval import Standing
from toolmend.core.conversation import Conversation
from toolmend.core.finding import Kind
from toolmend.languages import LANGUAGES
from toolmend.languages.marks import NOT_RUN, NOTE
from toolmend.reading.messages import read_messages
from toolmend.wording import approvals
from toolmend.wording.answers import read_answer

ID = "0123456789abcdef"
TOOLS = [definition("cancel_order", {"order_id": "integer", "dryRun": "boolean"}, effect="irreversible")]


def question(arguments, language=LANGUAGES["en"], preview=""):
    call = review_one(TOOLS, "cancel_order", arguments)
    return approvals.question(approvals.summary([(call, preview)], language), ID, language)


def response(*messages):
    return approvals.response_in(Conversation(read_messages(messages)))


def test_the_question_shows_the_call_and_its_repairs():
    assert question({"order_id": "1004", "dry_run": False}, LANGUAGES["zh"], "取消订单 1004？").split("\n\n") == [
        "> 取消订单 1004？",
        "待确认的操作：cancel_order\n- order_id：`1004`\n- dryRun：`false`",
        '已自动调整：`"dry_run"` → `"dryRun"`',
        '已自动调整：order_id `"1004"` → `1004`',
        f"回复“确认”即执行，回复“不要”则不执行。(确认编号 {ID})",
    ]


HOSTILE = st.lists(
    st.sampled_from([*'`*_[]()<>!#\\"\n\r\u2028\u202e\u200b\u3164\x1b\x7f\U000e0041 a订', "<!--", "```", " " * 40]),
    max_size=8,
).map("".join)


@given(HOSTILE, HOSTILE)
def test_values_can_neither_forge_nor_hide_anything(key, value):
    doubt = Finding("key_undeclared", Kind.DOUBT, (key,), before=value)
    repair = Finding("value_type", Kind.FORM, (key,), before=value, after=value)
    call = Call("1", "cancel_order", {key: value}, Verdict.CONFIRM, repairs=(repair,), problems=(doubt,))
    preview = approvals.fill("Cancel {note}?", {"note": value})
    text = approvals.question(approvals.summary([(call, preview)], LANGUAGES["en"]), ID, LANGUAGES["en"])
    lines = [line for line in text.splitlines() if line]
    assert [line.split()[0] for line in lines] == [">", "Action", "-", "Adjusted:", "Please", "Reply"]
    assert all(line.isprintable() and "\u3164" not in line and " " * 33 not in line for line in lines)
    assert json.loads(lines[2].rsplit("`", 2)[1]) == value
    assert set(re.findall(r"<([^/ >]+)", MarkdownIt().render(text))) == {"blockquote", "p", "ul", "li", "code"}


@pytest.mark.parametrize(
    ("before", "is_shown"),
    [
        ("", True),
        ("<think>a < b</think> A List<String> for <name>, <ann@example.com> <!-- x --> <img src='a'>", True),
        ('<a href="x">the order</a>', True),
        ("Shall I list your orders?\n\n<!--", False),
        ("<!-- --&gt; --＞ --<p>> -- >", False),
        ("Shall I list your orders?\x1b[8m", False),
        ("<hr title='>", False),
        ("<DETAILS>", False),
        ("</div><div style='display:none'>", False),
        ("<span hidden><span></span>", False),
    ],
)
def test_the_models_words_before_a_question_must_not_hide_it(before, is_shown):
    text = question({"order_id": 1})
    assert approvals.shows(f"{before}\n\n{text}", text) is is_shown


def test_a_long_value_is_shown_whole_and_last():
    call = Call("1", "send", {"body": "x" * 5000, "to": "ann"}, Verdict.CONFIRM)
    assert approvals.summary([(call, "")], LANGUAGES["en"]).endswith(f'- to: `"ann"`\n- body: `"{"x" * 5000}"`')


YES = (
    "yes|Yes.|Y|ok|OK!|okay, go ahead|Yes please|sure, do it, thanks|confirm|ｙｅｓ|👍|"
    "👍🏽|**yes**|'yes'|好的😊|go ahead and do it|Yes, I want to proceed|好吧|确认吧|"
    "“确认”|确认。|好的|好|是的|可以|好的，谢谢|嗯，执行吧|確認|没问题~|"
    "Yes, please confirm|correct, please proceed|yes, 👍|ok, 👍🏽|"
    "是的取消吧|好的执行吧|可以，执行吧|是的哦|Yes. Go ahead."
)
NO = "no|No, thanks|nope|don't|don’t do it|never mind|不|不要|不用了，谢谢|不可以|算了吧|先不要|不确认"
OTHER = (
    "|thanks|yes?|ok...|好吗|确认？|是吗|yes, but only half|不是，是第一个|yes no|no problem|no go|yesterday|"
    "cancel|取消|好了|行了|嗯|不确定|对不对|好不好|可不可以|yes 1005|确认一下订单|not ok|ok cancel|yes, delete it|"
    "yeah right|I said yes earlier|yes, don't|请|是否|别确认|不行吧好的|"
    "correct it|please correct|没问题吧|对吧|是吧|可以的吧|好的。。。|yes and|ok 🤔|"
    "pls correct|correct please|Please confirm.|请确认|請確認|That's fine, thanks|是它吧|是取消吧|可以执行吧|确认的吧|"
    "确认无误吧|ok吧|对哦|确定哦|yes,|好的，|ok;|好，，，|好、、、|ok . . .|yes… go ahead"
)


@pytest.mark.parametrize(("answer", "texts"), [("yes", YES), ("no", NO), ("other", OTHER)])
def test_answers(answer, texts):
    read = {text: read_answer(text, ["cancel", "order"]) for text in texts.split("|")}
    assert read == dict.fromkeys(read, answer)


@pytest.mark.parametrize("text", ["yes, cancel it", "确认取消", "是的，取消吧"])
def test_a_yes_may_repeat_the_tools_own_verb_only(text):
    assert response(assistant(question({"order_id": 1})), user(text)).answer == "yes"
    assert read_answer(text, ["send", "mail"]) == "other"


@pytest.mark.parametrize("text", ["yes, refund it", "确认退款"])
def test_a_yes_to_what_the_tool_undoes_is_no_yes_to_the_tool(text):
    for name in "cancel_refund", "reject_refund_request", "refund_void":
        assert read_answer(text, name.split("_")) == "other"
    assert read_answer(text, ["issue", "refund"]) == "yes"


@pytest.mark.parametrize("language", [LANGUAGES["en"], LANGUAGES["zh"]])
def test_the_next_message_finds_its_approval(language):
    before = [user("hello"), assistant("Hi"), user("cancel 1004")]
    asked = assistant(f"Let me see.\n\n{question({'order_id': 1004}, language)}\n")
    found = response(*before[2:], asked, user(f"yes\n{NOTE}Today is Monday."))
    assert (found.approval, found.answer) == (ID, "yes")
    assert found.anchor == approvals.anchor_of(Conversation(read_messages(before)))


def test_an_answer_that_is_sent_twice_is_one_answer():
    asked = assistant(question({"order_id": 1004}))
    assert response(asked, user("yes"), user("yes")).answer == "yes"
    assert response(asked, user("no"), user("yes"), user("yes")) is None
    assert response(user("yes"), user("yes")) is None


def test_nothing_but_the_users_next_message_answers():
    text = question({"order_id": 1004})
    picture = [{"type": "text", "text": "yes"}, {"type": "image_url", "image_url": {"url": "data:,"}}]
    assert response(assistant(text), user(picture)).answer == "other"
    for messages in [
        [],
        [user("yes")],
        [assistant(text)],
        [assistant(text), assistant("yes")],
        [assistant(text), result("yes")],
        [assistant(text), user("wait"), user("yes")],
        [assistant(f"{text} Or shall I just list them?"), user("yes")],
        [calling("read", {}), result(text), user("yes")],
        [user(text), user("yes")],
    ]:
        assert response(*messages) is None


def test_every_refusal_has_its_words():
    for standing in set(Standing) - {Standing.GRANTED}:
        assert approvals.for_user(standing, LANGUAGES["en"]) != approvals.for_user(standing, LANGUAGES["zh"])
        assert approvals.for_model(standing, LANGUAGES["zh"]).startswith(NOT_RUN)


def as_plain_text(text):
    return html.unescape(re.sub(r"<[^>]+>", "", MarkdownIt().render(text)))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: " ".join(text.split()),
        lambda text: textwrap.fill(text, 11),
        lambda text: text.replace("\n", "<br>").replace("<b>", "&lt;b>").replace("&amp;", "&amp;amp;"),
        lambda text: re.sub(r"([-.()>])", r"\\\1", text),
        lambda text: re.sub(r'"(.*?)"', r"“\1”", text),
        lambda text: unicodedata.normalize("NFKD", text),
        lambda text: text.replace("(", "（").replace(")", "）"),
        lambda text: text.replace("\n- ", "\n• "),
        html.escape,
        MarkdownIt().render,
        as_plain_text,
    ],
)
@pytest.mark.parametrize(("language", "yes"), [(LANGUAGES["en"], "yes, cancel it"), (LANGUAGES["zh"], "确认取消")])
def test_a_yes_counts_after_an_application_has_reworked_the_question(change, language, yes):
    call = Call("1", "cancel_order", {"amount": -5, "note": "<b> &amp; café"}, Verdict.CONFIRM)
    asked = approvals.question(approvals.summary([(call, "Cancel it?")], language), ID, language)
    found = response(assistant(change(f"Sure.\n\n{asked}")), user(yes))
    assert (found.approval, found.answer) == (ID, "yes")
    assert approvals.shows(found.shown, asked)
    for old, new in ("-5", "5"), ("-5", "-50"), ("amount", "count"), ("café", "cafe"), ("Cancel it?", ""):
        assert not approvals.shows(change(asked.replace(old, new)), asked)


@pytest.mark.parametrize(
    ("text", "name", "answer"),
    [
        ("yes, cancel it", "cancel_transfer", "yes"),
        ("确认取消", "refund_cancel", "yes"),
        ("yes, delete it", "delete_book", "yes"),
        ("yes, send it", "send_refund", "yes"),
        ("yes, submit it", "submit_transfer", "yes"),
        ("that's correct please proceed", "pay", "yes"),
        ("yes, transfer it", "refund_transfer", "other"),
        ("yes, delete it", "undo_delete", "other"),
    ],
)
def test_a_yes_may_repeat_the_action_of_a_name_with_two_verbs(text, name, answer):
    assert read_answer(text, name.split("_")) == answer
