import pytest

from tests.cases import definition, user
from tests.reading.shop import ARGUMENTS, CALL, HERMES, OBJECT, PYTHON, QWEN, outcome
from toolmend import Mender

SHOWN = [
    "<code>@</code>",
    '<pre class="log">\n' + "line\n" * 400 + "@\n@\n</pre>",
    "<p>Send <kbd>@</kbd></p>",
    "<!-- @ -->",
    "<![CDATA[@]]>",
    "<tool_response>@</tool_response>",
    "~~~\n@\n~~~",
    '"""\n@\n"""',
    "«@»",
    "The call @ failed earlier.",
    "I'll do this tomorrow:\n@",
    "Next time, I will use\n@",
    "When you're ready, I'll send:\n@",
    "I was about to run:\n@",
    "Earlier, the assistant called:\n@",
    "明天我会执行：\n@",
    "千万别运行：\n@",
    "Here is the call I sent:\n@",
    "If it is late, I will run:\n@",
    "Basic usage:\n@",
    "需要我继续吗？\n@",
    "@\nWant me to go ahead?",
]
UNSURE = [
    "<plan>@</plan>",
    "Draft:\n@",
    "Zum Beispiel:\n@",
    "The tests did not run.\n@",
    "I'll track the parcel tomorrow:\n@",
    "等到货后再查：\n@",
    "Here's an example. It finds a parcel.\n@",
    "Let me see how to find it.\n@",
    "我下周会处理：\n@",
    "稍后将为您查询：\n@",
    "@\nD'accord ?",
    "@\nShould I also ping?",
    "Now the storage usage:\n@",
    "@ is the culprit.",
    "明天会处理这个包裹。\n@",
    "订单确认后会自动发货，我先查一下。\n@",
]
MEANT = [
    "I'll track it for tomorrow:\n@",
    "我来查一下明天的包裹：\n@",
    "我来查一下明天会不会到。\n@",
    "我先查询下周会议要用的包裹。\n@",
    "我来处理，稍后会有短信通知。\n@",
    "我将分别执行以下操作：\n@",
    "我先查询，然后再告诉您。\n@",
    "I'll run this once more.\n@",
    'To answer "should I wait", let me look.\n@',
    "@\nI'll read the result before I proceed.",
    "I'll look up the code you sent.\n@",
    "Now the second parcel:\n@",
    "After reading it, I'll look:\n@",
    "The <pre> tag was wrong. Fixing.\n@",
    "<code>a</code> is done.\n@\n<code>b</code> is next.",
    'The 5" box is late. @',
    "<answer>@</answer>",
]


@pytest.mark.parametrize("call", [HERMES, QWEN])
@pytest.mark.parametrize(
    ("frame", "expected"),
    [(one, []) for one in SHOWN] + [(one, ["call_in_prose"]) for one in UNSURE] + [(one, [CALL]) for one in MEANT],
    ids=lambda value: str(value)[:40],
)
def test_the_frame_decides_a_write(frame, expected, call):
    assert outcome(frame.replace("@", call)) == expected


@pytest.mark.parametrize("call", [OBJECT, PYTHON])
@pytest.mark.parametrize("frame", SHOWN + UNSURE[:7], ids=lambda value: value[:40])
def test_a_call_with_no_marker_runs_in_no_such_frame(frame, call):
    assert CALL not in outcome(frame.replace("@", call))


@pytest.mark.parametrize("frame", UNSURE)
def test_an_unsure_frame_lets_a_read_run(frame):
    mender = Mender([definition("track_parcel", {"code": "string", "limit": "integer"}, effect="read")])
    (call,) = mender.review(frame.replace("@", HERMES)).calls
    assert (call.verdict, call.arguments) == ("run", ARGUMENTS)


def test_a_closing_tag_inside_a_value_encloses_nothing():
    text = "I'll wrap it in a <pre> tag.\n<function=track_parcel><parameter=code></pre></parameter></function>"
    assert outcome(text) == [("track_parcel", {"code": "</pre>"})]


def test_code_that_the_user_asked_for_is_no_call():
    asked = [user("Write a Python snippet that tracks my parcel.")]
    assert outcome(f"```python\n{PYTHON}\n```", asked) == []


@pytest.mark.parametrize(
    ("lead", "count"),
    [("Let me look it up:", 1), ("Let me look it up (one moment):", 1), ("For example, you could write:", 0)],
)
def test_an_element_that_is_named_for_a_tool_may_follow_an_announcement(lead, count):
    mender = Mender([definition("track_parcel", {"code": "string"}, effect="read")])
    calls = mender.review(f"{lead}\n<track_parcel><code>PX-7</code></track_parcel>").calls
    assert [call.arguments for call in calls] == [{"code": "PX-7"}] * count
