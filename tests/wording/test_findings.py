import pytest

from toolmend.core.finding import Finding, Kind
from toolmend.languages import LANGUAGES
from toolmend.languages.en.wording.reasons import REASONS
from toolmend.wording.findings import correction, explain, observe


@pytest.mark.parametrize("language", [LANGUAGES["en"], LANGUAGES["zh"]])
def test_the_model_hears_all_that_a_user_does(language):
    for code in REASONS:
        finding = Finding(code, Kind.DOUBT, ("row",), "words", 1, 2, (3,))
        assert explain(finding, language).startswith(observe(finding, language))


@pytest.mark.parametrize(
    ("code", "language", "advice"),
    [
        ("reference_other_row", LANGUAGES["en"], "Check row"),
        ("call_cut", LANGUAGES["zh"], "请完整发送"),
        ("placeholder", LANGUAGES["en"], "invent"),
    ],
)
def test_advice_is_for_the_model_alone(code, language, advice):
    finding = Finding(code, Kind.DOUBT, ("row",), "the last one", options=(3,))
    assert advice in explain(finding, language) and advice not in observe(finding, language)


def test_a_correction_ends_with_a_short_request_unless_a_rule_stands_in_the_way():
    def told(code, request):
        return correction("refund", [Finding(code, Kind.FAULT)], LANGUAGES["en"], request)

    assert told("wrong_type", "Refund 80").endswith("The user said:\nRefund 80")
    assert told("wrong_type", "Refund 80. " * 100).endswith("send it again.")
    assert told("rule_broken", "Refund 80").endswith("why it cannot be done.")
