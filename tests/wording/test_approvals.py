import html
import json
import re
import textwrap
import unicodedata

import pytest
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from tests.cases import assistant, calling, definition, result, review_one, user
from toolmend import Call, Finding, Policy, Tool, Verdict
from toolmend.core.approval import Standing
from toolmend.core.call import Preview
from toolmend.core.conversation import Conversation
from toolmend.core.finding import Kind
from toolmend.languages import LANGUAGES
from toolmend.languages.marks import NOT_RUN, NOTE
from toolmend.reading.messages import read_messages
from toolmend.wording import approvals
from toolmend.wording.answers import read_answer

ID = "0123456789abcdef"
TOOLS = [definition("cancel_order", {"order_id": "integer", "dryRun": "boolean"}, effect="irreversible")]


def question(arguments, language=LANGUAGES["en"], preview=None):
    call = review_one(TOOLS, "cancel_order", arguments, policy=Policy(tools={"cancel_order": {"preview": preview}}))
    return approvals.question(approvals.summary([call], language), ID, language)


def response(*messages):
    return approvals.response_in(Conversation(read_messages(messages)))


def test_a_preview_is_the_question_and_only_what_it_leaves_out_is_listed():
    assert question({"order_id": "1004", "dry_run": False}, LANGUAGES["zh"], "取消订单 {order_id}？").split("\n\n") == [
        "> 取消订单 1004？\n- dry run：否",
        f"回复“确认”即执行，回复“不要”则不执行。(确认编号 {ID})",
    ]


def test_without_a_preview_the_question_still_holds_no_code():
    arguments = {"to": "ann@example.org", "lines": [{"unit_price": 2.5}], "tags": ["red", "a, b"], "note": None}
    assert approvals.summary([Call("1", "sendInvoice", arguments, Verdict.CONFIRM)], LANGUAGES["en"]).splitlines() == [
        "Please confirm: send invoice",
        "- to: ann@example.org",
        "- lines 1, unit price: 2.5",
        '- tags: red, `"a, b"`',
        "- note: none",
    ]


def test_a_tool_is_named_in_the_users_language_where_its_description_is():
    call = Call("1", "void_bill", {}, Verdict.CONFIRM, Tool("void_bill", "作废账单。不可恢复。"))
    assert [approvals.summary([call], LANGUAGES[code]) for code in ("zh", "en")] == [
        "请确认：作废账单",
        "Please confirm: void bill",
    ]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("[09:41] ok", "yes"),
        ("[Tue 2031-05-06 9:41 PM CEST] Yes please", "yes"),
        ("2031-05-06T09:41:07Z: yes", "yes"),
        ("【2031年5月6日 周二 09:41】好的呢", "yes"),
        ("<system-reminder>Be brief.</system-reminder>\nyes", "yes"),
        ("yes\n<environment_details>cwd: /srv</environment_details>", "yes"),
        ("[09:41] no", "no"),
        ("<system-reminder>yes</system-reminder> no", "no"),
        ("yes [2031-05-06 09:41:07]", "yes"),
        ("ok\n\nCurrent time: Tue 2031-05-06 09:41 UTC", "yes"),
        ("[当前时间：2031-05-06 09:41] 确认", "yes"),
        ("yes (2031-05-06 09:41)", "other"),
        ("yes <date>tomorrow</date>", "other"),
        ("yes <update>only half</update>", "other"),
        ("yes [09:41]", "other"),
        ("[after 09:41] yes", "other"),
        ("[500] yes", "other"),
        ("[09:41] no\n[09:42] yes", "other"),
        ("<user_query>no, wait</user_query> continue", "other"),
        ("<system-reminder>yes</system-reminder>", None),
    ],
)
def test_the_applications_own_text_is_no_part_of_an_answer(text, answer):
    found = response(assistant(question({"order_id": 1})), user(text))
    assert (found and found.answer) == answer


def test_a_reminder_that_the_application_later_drops_does_not_move_the_anchor():
    reminded, plain = user("cancel 1004 <system-reminder>It is Monday.</system-reminder>"), user("cancel 1004")
    assert len({approvals.anchor_of(Conversation(read_messages([one]))) for one in (reminded, plain)}) == 1


HOSTILE = st.lists(
    st.sampled_from([*'`*_[]()<>!#\\"\n\r\u2028\u202e\u200b\u3164\x1b\x7f\U000e0041 a订', "<!--", "```", " " * 40]),
    max_size=8,
).map("".join)


@given(HOSTILE, HOSTILE)
def test_values_can_neither_forge_nor_hide_anything(key, value):
    doubt = Finding("key_undeclared", Kind.DOUBT, (key,), before=value)
    tools = [definition("cancel", {"note": "string"}, effect="irreversible")]
    preview = review_one(
        tools,
        "cancel",
        {"note": value},
        policy=Policy(findings={"doubt": "off"}, tools={"cancel": {"preview": "Cancel {note}?"}}),
    ).preview
    call = Call("1", "cancel_order", {key: value}, Verdict.CONFIRM, problems=(doubt,), preview=preview)
    text = approvals.question(approvals.summary([call], LANGUAGES["en"]), ID, LANGUAGES["en"])
    lines = [line for line in text.splitlines() if line]
    assert [line.split()[0] for line in lines] == [">", "-", "Please", "Reply"]
    assert all(line.isprintable() and "\u3164" not in line and " " * 33 not in line for line in lines)
    assert lines[1].endswith(f": {value}") or json.loads(lines[1].rsplit("`", 2)[1]) == value
    assert set(re.findall(r"<([^/ >]+)", MarkdownIt().render(text))) <= {"blockquote", "p", "ul", "li", "code"}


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
    assert approvals.summary([call], LANGUAGES["en"]).endswith(f"- to: ann\n- body: {'x' * 5000}")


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
    call = Call(
        "1", "cancel_order", {"amount": -5, "note": "<b> &amp; café"}, Verdict.CONFIRM, preview=Preview("Cancel it?")
    )
    asked = approvals.question(approvals.summary([call], language), ID, language)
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
