import pytest

from tests.cases import codes, definition, review_one, user

FLAGS = {
    "gift_wrap": {"type": "boolean"},
    "alert_recipient": {"type": "boolean", "description": "Text the recipient. Defaults to true."},
    "skip_inspection": {"type": "boolean"},
    "insured": {"type": "boolean", "description": "是否保价"},
}
TOOLS = [definition("send_parcel", {"label": "string", **FLAGS})]


def review(text, arguments):
    return review_one(TOOLS, "send_parcel", arguments, [user(text)])


@pytest.mark.parametrize(
    ("text", "flag", "right", "code"),
    [
        ("Send it, but don't text the recipient", "alert_recipient", False, "flag_negated"),
        ("Send it. No need to tell the recipient", "alert_recipient", False, "flag_negated"),
        ("Send it without gift wrapping", "gift_wrap", False, "flag_negated"),
        ("Send it gift wrapped", "gift_wrap", True, "flag_unused"),
        ("Send it and skip the inspection", "skip_inspection", True, "flag_unused"),
        ("Do not skip the inspection", "skip_inspection", False, "flag_negated"),
        ("Send it, no inspection", "skip_inspection", True, "flag_negated"),
        ("寄出去，不用保价", "insured", False, "flag_negated"),
        ("保价就不用了，直接寄", "insured", False, "flag_negated"),
        ("寄出去，要保价", "insured", True, "flag_unused"),
    ],
)
def test_flag_is_the_other_way(text, flag, right, code):
    call = review(text, {flag: not right})
    assert (codes(call), call.problems[0].kind, call.arguments) == ([code], "contradiction", {flag: not right})
    assert codes(review(text, {flag: right})) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Don't text the recipient", ["flag_negated"]),
        ("Text the recipient", []),
        ("With gift wrap", ["flag_unused"]),
        ("No gift wrap", []),
    ],
)
def test_flag_that_is_left_out_has_its_default(text, found):
    assert codes(review(text, {})) == found


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("I can't reach the recipient, send it anyway", {"alert_recipient": True}),
        ("The recipient doesn't want a text", {"alert_recipient": False}),
        ("Don't forget the gift wrap", {"gift_wrap": True}),
        ("Remove the gift wrap", {"gift_wrap": False}),
        ("Gift wrap is unnecessary", {"gift_wrap": False}),
        ("It's a gift", {}),
        ("Label it Gift Wrap Supplies", {"label": "Gift Wrap Supplies"}),
        ("The inspection has been done", {"skip_inspection": True}),
        ("要不要保价你看着办", {"insured": True}),
        ("别忘了保价", {"insured": True}),
    ],
)
def test_words_that_do_not_settle_the_flag(text, arguments):
    assert codes(review(text, arguments)) == []


def test_flag_in_a_list_of_objects_is_not_taken_for_left_out():
    options = {"type": "object", "properties": {"gift_wrap": {"type": "boolean"}}}
    parcels = {"type": "array", "items": {"type": "object", "properties": {"options": options}}}
    tools = [definition("send", {"parcels": parcels})]
    assert codes(review_one(tools, "send", {"parcels": [{}]}, [user("With gift wrap")])) == []


def test_what_was_once_done_is_not_asked_for():
    assert codes(review("Send it. My aunt gift wrapped the last one", {"gift_wrap": False})) == []
