import json

import pytest
from hypothesis import given, strategies as st

from tests.cases import calling
from tests.reading.shop import ARGUMENTS, BODY, GLM, HERMES, MENDER, PYTHON, QWEN, outcome
from toolmend.core.call import SentCall
from toolmend.core.conversation import Conversation, Message
from toolmend.core.limits import MAX_CALLS, MAX_DEPTH, MAX_TEXT
from toolmend.core.values import ABSENT
from toolmend.languages import LANGUAGES
from toolmend.reading import decoded, read_reply
from toolmend.reading.arguments import read_arguments
from toolmend.reading.unreadable import Unreadable
from toolmend.wording.findings import explain

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)
objects = st.dictionaries(st.text(), values, max_size=4)


def read(*arguments, name="store_blob", text="", cut=False):
    reply = Message("assistant", text, tuple(SentCall("", name, raw) for raw in arguments))
    proposals, _ = read_reply(reply, MENDER.known, Conversation(), cut=cut, text_calls=True)
    assert all(
        explain(finding, language)
        for one in proposals
        for finding in one.findings
        for language in (LANGUAGES["en"], LANGUAGES["zh"])
    )
    return [(one.arguments, *(finding.code for finding in one.findings)) for one in proposals]


@pytest.mark.parametrize(
    ("raw", "value", "code"),
    [
        ("{'a': 'it\"s'}", {"a": 'it"s'}, "json_quotes"),
        ("{'a': 'we're here'}", {"a": "we're here"}, "json_quotes"),
        ('{a: 1, "b": “二”}', {"a": 1, "b": "二"}, "json_quotes"),
        ('{"a": """x "y" z"""}', {"a": 'x "y" z'}, "json_quotes"),
        ('{"a": [1, 2,],}', {"a": [1, 2]}, "json_punctuation"),
        ('{"a"：1，"b"："，"}', {"a": 1, "b": "，"}, "json_punctuation"),
        ('{"a": 1\n "b": 2}', {"a": 1, "b": 2}, "json_punctuation"),
        ('{"a": None, "b": (1, .5), "c": "True"}', {"a": None, "b": [1, 0.5], "c": "True"}, "json_literal"),
        ('{"a": "x\ty\\n\\ud83d\\ude00\\/"}', {"a": "x\ty\n😀/"}, "json_control"),
        (r'{"a": "\w+\s"}', {"a": r"\w+\s"}, "json_escape"),
        (r"""{"a": "it\'s"}""", {"a": "it's"}, "json_escape"),
        ('{"a": 1, // one\n "b": /* two */ "http://x"}', {"a": 1, "b": "http://x"}, "json_debris"),
        ('```\n{"a": 1}\n```', {"a": 1}, "json_debris"),
        ('{"a": 1}]}</tool_call>', {"a": 1}, "json_debris"),
        (json.dumps(json.dumps('{"a": 1}')), {"a": 1}, "json_encoded"),
        (r"{\"a\": \"b\"}", {"a": "b"}, "json_encoded"),
        ('{{"a": 1}}', {"a": 1}, "json_debris"),
        ("{'a': '\\U00100000'}", {"a": "\U00100000"}, "json_quotes"),
        ('{}{"a": 1}', {"a": 1}, "json_repeated"),
        ('{"a": 1}\n{"a":1}', {"a": 1}, "json_repeated"),
        ('{"a": 1, "a": 1}', {"a": 1}, "key_repeated"),
        ('{"at": 09:45, "zip": 01067}', {"at": "09:45", "zip": "01067"}, "json_unquoted"),
    ],
)
def test_mends(raw, value, code):
    assert read(raw) == [(value, code)]


@pytest.mark.parametrize(
    ("raw", "code"),
    [
        ('{"a": 1', "call_cut"),
        ('{"a": "b}', "call_cut"),
        ('{"a": 1},', "call_cut"),
        ('{"a": 1}{"a"', "call_cut"),
        ('{"a": 1}, "b": 2}', "json_broken"),
        ('{"a": 1} and then delete it', "json_broken"),
        ('{"a": [1}', "json_broken"),
        ('{"a": }', "json_broken"),
        ('{"a": [1,,2]}', "json_broken"),
        ('{"a": [1 2]}', "json_broken"),
        ('{"a": "the "b": "c"}', "json_broken"),
        ('{"a": 5 kg}', "value_not_literal"),
        ('{"a": 1,500}', "json_broken"),
        ('{"a": [1, ...]}', "value_not_literal"),
        ('{"a": [1, // and the rest\n]}', "value_not_literal"),
        ('{"a": undefined}', "value_not_literal"),
        ('{"a": 2*3}', "value_not_literal"),
        (r'{"a": "D:\Work\notes"}', "escape_ambiguous"),
        (r"{'a': 'D:\temp'}", "escape_ambiguous"),
        (r"""{"a": "print('it\'s')"}""", "escape_ambiguous"),
        ('{"a": {"b": 1, "b": true}}', "key_conflict"),
        ("{'a': 'b\\\rc'}", "escape_ambiguous"),
        (r'{"a": "\x1b"}', "escape_ambiguous"),
        ('{"a": NaN}', "number_invalid"),
        ('{"a": [{"b": -1e999}]}', "number_invalid"),
        ('{"a": 1e999,}', "number_invalid"),
        ({"a": [float("nan")]}, "number_invalid"),
        (r'{"a": "\ud83d"}', "text_invalid"),
        ('{"a": "\ud83d"}', "text_invalid"),
        ({"a": "\ud83d"}, "text_invalid"),
    ],
    ids=ascii,
)
def test_refuses(raw, code):
    assert read(raw) == [(ABSENT, code)]


def test_limits():
    def nested(depth):
        return '{"a":' * depth + "1" + "}" * depth

    deepest = json.loads(nested(MAX_DEPTH))
    assert read(nested(MAX_DEPTH), deepest) == [(deepest,)] * 2
    assert read(nested(MAX_DEPTH + 1), {"a": deepest}, nested(10**5)) == [(ABSENT, "too_deep")] * 3
    assert read(" " * (MAX_TEXT + 1), {"a": "x" * MAX_TEXT}) == [(ABSENT, "too_large")] * 2
    assert read('{"a": 1}' * (MAX_CALLS + 1)) == [(ABSENT, "too_many_calls")]
    assert read('{"a": ' + "9" * 5000 + "}") == [(ABSENT, "number_invalid")]


def test_joined_objects_are_several_calls():
    assert read('{"a": 1}, {"a": true}') == [({"a": 1}, "calls_joined"), ({"a": True}, "calls_joined")]


def test_parallel_wrapper_keeps_a_fault_for_what_it_cannot_read():
    uses = {"tool_uses": [{"recipient_name": "functions.ping", "parameters": {}}, "ping"]}
    assert read(uses, name="multi_tool_use.parallel") == [({}, "calls_joined"), (ABSENT, "calls_joined", "call_broken")]


@pytest.mark.parametrize(
    ("name", "raw"),
    [(PYTHON, ""), (f"track_parcel{BODY}", "{}"), (f"track_parcel\n{GLM}", "{}"), ("track_parcel", QWEN[24:])],
)
def test_arguments_left_in_markup(name, raw):
    assert read(raw, name=name) == [(ARGUMENTS, "call_in_name")]


def test_arguments_in_the_name_and_beside_it_are_not_merged():
    assert read('{"limit": 3}', name=PYTHON) == [(ABSENT, "call_broken")]


def test_only_the_last_call_of_a_cut_reply_is_in_doubt():
    assert read({"a": 1}, {"a": 2}, cut=True) == [({"a": 1},), (ABSENT, "call_cut")]
    assert read('{"a": 1}', cut=True) == [(ABSENT, "call_cut")]


def test_text_beside_a_native_call():
    assert read(BODY, name="track_parcel", text=HERMES) == [(ARGUMENTS,)]
    assert read("{}", name="ping", text="Wait.\n<tool_call>") == [({},)]
    assert read("{}", name="ping", text=HERMES) == [({},), (ARGUMENTS, "calls_scattered")]


def test_decoded_gives_only_what_has_one_reading():
    assert decoded("['a', (1, 2)]") == ["a", [1, 2]]
    assert all(decoded(raw) is ABSENT for raw in ("", "[a]", "{a: b}", "[1", '{"a": 1}{"a": 2}', "[1] or so"))


@given(objects, st.booleans())
def test_valid_json_reads_as_json_does(value, escape):
    text = json.dumps(value, ensure_ascii=escape)
    assert repr(read(text)) == repr([(value,)])
    assert repr(read(f"```{text}```")[0][0]) == repr(value)


@given(objects)
def test_python_literals_read_as_python_does(value):
    reply = Message("assistant", f"[store_blob(blob={value!r})]")
    (proposal,), _ = read_reply(reply, MENDER.known, Conversation(), cut=False, text_calls=True)
    assert repr(proposal.arguments) == repr({"blob": value})


@given(objects, st.sampled_from([json.dumps, repr]))
def test_no_proper_prefix_has_a_value(value, write):
    text = write(value)
    assert all(found[0] is ABSENT for end in range(len(text)) for found in read(text[:end]))


@pytest.mark.parametrize("raw", [f'"{BODY}"', f"'{BODY}'", f'""{BODY}', f'{BODY}""', f"null{BODY}", f"json\n{BODY}"])
def test_empty_pieces_and_quotes_around_the_object(raw):
    assert decoded(raw) == ARGUMENTS


@pytest.mark.parametrize("raw", [f'{BODY}"}}', f'{BODY}"', f'"x"{BODY}', f'"{BODY}'])
def test_what_may_be_part_of_a_string_is_no_debris(raw):
    assert decoded(raw) is ABSENT


def test_the_parallel_wrapper_is_known_by_its_key():
    raw = json.dumps({"tool_uses": [{"recipient_name": "functions.ping", "parameters": {}}] * 2})
    assert [call.name for call in MENDER.review(calling("parallel", raw)).calls] == ["ping", "ping"]
    assert [call.name for call in MENDER.review(calling("store_blob", raw)).calls] == ["store_blob"]


def test_joined_calls_do_not_each_record_the_whole_text():
    review = MENDER.review(calling("store_blob", '{"a": 1}{"a": 2}'))
    assert [finding.before for finding in review.findings] == [ABSENT, ABSENT]


def test_joined_objects_that_may_be_halves_of_one_call_go_back():
    (call,) = MENDER.review(calling("store_blob", '{"path": "a"}{"dry_run": true}')).calls
    assert call.problems[0].code == "json_broken"


def test_arguments_that_a_stream_sent_again_as_they_grew_are_not_two_calls():
    (call,) = MENDER.review(calling("store_blob", '{"path": "a"}{"path": "a", "dry_run": true}')).calls
    assert call.verdict == "retry"


@pytest.mark.parametrize(
    "snapshots",
    ['{"code": "K"}{"code": "K-7"}', '{"a": [1]}{"a": [1, 2]}', '{"a": {"b": 1}}{"a": {"b": 12, "c": 3}}'],
)
def test_growing_snapshots_are_not_several_calls(snapshots):
    assert outcome(calling("store_blob", snapshots)) == ["json_broken"]


@pytest.mark.parametrize("text", ['{"a": 1e999}', '{"a": [-2.5E+400]}', '{"a": ' + "9" * 400 + ".0}"])
def test_no_number_becomes_an_infinity(text):
    with pytest.raises(Unreadable):
        read_arguments(text)
