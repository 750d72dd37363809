import ast
import inspect

import pytest

import toolmend
from toolmend import DefinitionError, Effect, InputError, Policy, ToolPolicy, load_policy
from toolmend.testing import ScriptedModel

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


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"language": "zh-CN"}, r"language: .*'zh-CN' \(there are: en, zh\)"),
        ({"tools": {"find": {"effect": "readonly"}}}, r"\[tools.find\] effect: .*read, write, irreversible"),
        ({"tools": {"find": {"efect": "read"}}}, r"\[tools.find\] .*efect.*there are: effect, rules"),
        ({"tools": {"find": "read"}}, "tools.find: Expected `object`"),
        ({"approvals": {"confirm": "all"}}, r"\[approvals\] confirm: .*irreversible, writes"),
        ({"timezon": "UTC"}, "timezon.*there are: mode"),
    ],
)
def test_a_mistake_lists_what_is_allowed(settings, said):
    with pytest.raises(DefinitionError, match=said):
        Policy.from_table(settings)


@pytest.mark.parametrize("section", [Policy, ToolPolicy])
def test_type_checkers_see_the_settings_that_exist(section):
    nodes = ast.walk(ast.parse(inspect.getsource(section)))
    (typed,) = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == "__init__")
    assert tuple(one.arg for one in typed.args.kwonlyargs) == section.__struct_fields__


@pytest.mark.parametrize("policy", ["policy.toml", "", {"timezone": "UTC"}])
def test_each_front_says_how_to_make_a_policy(policy):
    with ScriptedModel() as model:
        fronts = [
            lambda: toolmend.Mender([], policy),
            lambda: toolmend.Router([{"name": "ping"}], policy),
            lambda: toolmend.understand("ping", [{"name": "ping"}], policy=policy),
            lambda: toolmend.wrap(model.client(), policy),
            lambda: toolmend.Agent(model.client(), model="any", policy=policy),
        ]
        for front in fronts:
            with pytest.raises(DefinitionError, match="load_policy"):
                front()
