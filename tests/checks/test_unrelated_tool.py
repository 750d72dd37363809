import pytest

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from toolmend import Policy

CAREFUL = Policy(caution="careful")
PARAMETERS = {"harbour": "string", "date": "string", "deck": {"type": "string", "enum": ["upper", "lower"]}}
FERRY = definition("book_ferry", PARAMETERS, ["harbour"], description="Book a ferry crossing.")
ASTRAY = "Who painted the oldest church in Visby?"


def ferry(messages, policy=CAREFUL, others=(), **arguments):
    return review_one([FERRY, *others], "book_ferry", {"harbour": "Visby"} | arguments, messages, policy)


def test_a_request_about_none_of_the_tools_is_doubted():
    assert codes(ferry([user(ASTRAY)])) == ["tool_unrelated"]
    assert codes(ferry([user(ASTRAY)], policy=Policy())) == []


def test_a_word_shared_with_a_parameter_passes_unless_a_required_value_is_made_up():
    tool = definition(
        "tune_piano", {"owner": "string", "mode": {"enum": ["equal", "just"]}}, ["mode"], description="Tune a piano."
    )
    said = [user("Which owner sold the red bicycle?")]
    assert codes(review_one([tool], "tune_piano", {"mode": "equal"}, said, CAREFUL)) == ["tool_unrelated"]
    assert codes(ferry([user("Get me over the water to Visby harbour quickly")])) == []


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("Get the family over to Visby by boat on 3 May 2031", {"date": "2031-05-03"}),
        ("Get the family over to Visby by boat, upper please", {"deck": "upper"}),
        ("带全家坐船去 Visby 看看老教堂", {}),
    ],
)
def test_a_detail_that_the_call_takes_or_another_language_passes(said, arguments):
    assert codes(ferry([user(said)], **arguments)) == []


def test_a_step_towards_another_tool_and_a_later_message_pass():
    tour = definition("join_tour", {}, description="Join a tour of a church.")
    assert codes(ferry([user(ASTRAY)], others=[tour])) == []
    assert codes(ferry([user("Hello"), assistant("Where to?"), user(ASTRAY)])) == []


def test_a_general_tool_serves_any_request():
    tool = definition("web", {"query": "string"}, ["query"], description="Look a thing up online.")
    assert codes(review_one([tool], "web", {"query": "Gotland murals"}, [user(ASTRAY)], CAREFUL)) == []


def test_a_read_goes_ahead_if_the_model_insists():
    tool = definition("ferry_times", PARAMETERS, ["harbour"], effect="read", description="Ferry crossings.")
    sent, said = {"harbour": "Visby"}, [user(ASTRAY)]
    first = review_one([tool], "ferry_times", sent, said, CAREFUL)
    assert first.verdict == "retry"
    again = [*said, calling("ferry_times", sent), result(first.correction)]
    assert review_one([tool], "ferry_times", sent, again, CAREFUL).verdict == "run"
