import pytest

from tests.cases import codes, definition, review_one, user
from toolmend import Policy

CAREFUL = Policy(caution="careful")
PARAMETERS = {
    "purge": {"type": "boolean", "description": "Also erase the backups."},
    "notify": {"type": "boolean", "default": True},
    "speed": {"type": "string", "enum": ["gentle", "abrupt"], "default": "gentle"},
    "zone": {"type": "string", "enum": ["east", "west"]},
}
CLOSE = definition("close_workspace", PARAMETERS, description="Close the workspace.")


def found(said, arguments, policy=CAREFUL, earlier=(), tool=CLOSE):
    return codes(review_one([tool], "close_workspace", arguments, [*earlier, user(said)], policy))


@pytest.mark.parametrize("arguments", [{"purge": True}, {"notify": False}, {"speed": "abrupt"}])
def test_an_option_that_nobody_spoke_of_is_doubted(arguments):
    assert found("Close my workspace", arguments) == ["option_unasked"]
    assert found("Close my workspace", arguments, Policy()) == []


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("Close my workspace", {"purge": False, "notify": True, "speed": "gentle", "zone": "east"}),
        ("Close my workspace and wipe its backups", {"purge": True}),
        ("Close my workspace abruptly", {"speed": "abrupt"}),
        ("Close my workspace and don't tell anyone", {"notify": False}),
        ("关闭工作区，备份也删掉", {"purge": True}),
    ],
)
def test_a_default_a_word_for_the_option_or_another_language_passes(said, arguments):
    assert found(said, arguments) == []


def test_a_long_system_prompt_may_ask_for_it():
    rules = "Be brief. " * 600
    system = {"role": "system", "content": f"{rules} Always purge. {rules}"}
    assert found("Close my workspace", {"purge": True}, earlier=[system]) == []


def test_in_chinese_one_character_in_common_is_enough():
    tool = definition("close_workspace", {"rush": {"type": "boolean", "description": "加急"}}, description="关闭工作区")
    assert found("关闭工作区，很急", {"rush": True}, tool=tool) == []
    assert found("关闭工作区", {"rush": True}, tool=tool) == ["option_unasked"]
