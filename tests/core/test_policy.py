import pytest

from toolmend import DefinitionError, Effect, InputError, Policy, load_policy

TOML = """
timezone = "Asia/Shanghai"
[tools.find]
effect = "read"
[tools.find.vocabulary.state]
"在途" = ["sent", "held"]
"""


def saved(tmp_path, data):
    (tmp_path / "policy.toml").write_bytes(data)
    return tmp_path / "policy.toml"


@pytest.mark.parametrize("data", [TOML.encode(), TOML.encode("utf-8-sig"), TOML.replace("\n", "\r\n").encode()])
def test_toml_and_python_agree(tmp_path, data):
    declared = {"effect": "read", "vocabulary": {"state": {"在途": ["sent", "held"]}}}
    policy = load_policy(saved(tmp_path, data))
    assert policy == Policy(timezone="Asia/Shanghai", tools={"find": declared})
    assert policy.tools["find"].effect is Effect.READ


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_other_encodings_are_named(tmp_path, encoding):
    with pytest.raises(InputError, match=r"policy\.toml: not UTF-8"):
        load_policy(saved(tmp_path, TOML.encode(encoding)))


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ('timezon = "UTC"', "timezon"),
        ('timezone = "Mars/Olympus"', "IANA"),
        ('[tools.find]\nefect = "read"', r"\[tools.find\].*efect"),
        ('[tools.find]\neffect = "reed"', r"\[tools.find\].*reed"),
        ('[tools.find]\nrules = "a < b"', r"\[tools.find\].*rules"),
        ("mode = ", "policy.toml"),
    ],
)
def test_mistakes_say_where(tmp_path, toml, said):
    with pytest.raises(DefinitionError, match=said):
        load_policy(saved(tmp_path, toml.encode()))


@pytest.mark.parametrize("settings", [{"mode": "shaddow"}, {"tools": {"a": {"effect": "safe"}}}, {"caution": 1}])
def test_python_settings_are_checked_too(settings):
    with pytest.raises(DefinitionError, match=next(iter(settings))):
        Policy(**settings)
