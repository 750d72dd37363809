from datetime import date
from pathlib import Path
from typing import Literal

import pytest

from tests.cases import definition
from tests.routing.shop import LARGE
from toolmend import DefinitionError, Plugin, Policy, tool
from toolmend.files import load_tools
from toolmend.lint import CODES, lint

ROOT = Path(__file__).parents[2]


def named(*names, **options):
    return [definition(name, {}, description=f"Does {name}.", **options) for name in names]


def taking(schema, key="choice", **keywords):
    return [definition("act", {key: schema}, description="Acts.", **keywords)]


def text(description):
    return {"type": "string", "description": description}


def found(tools, policy=None, **options):
    return [trouble.code for trouble in lint(tools, policy, **options)]


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        (["get_user", "getUser"], ["name_collision"]),
        (["get_user", "fetch_user"], ["name_confusable"]),
        (["get_user", "get_users"], ["name_confusable"]),
        (["search_order", "order_search"], ["name_confusable"]),
        (["lock_user", "unlock_user", "get_user", "set_user"], []),
        (["miles_to_km", "km_to_miles"], []),
        (["search_v1", "search_v2"], []),
    ],
)
def test_names(names, codes):
    assert found(named(*names)) == codes


def test_two_tools_under_one_name_are_reported_and_not_raised():
    assert found([*named("act"), definition("act", {"size": "integer"})]) == ["name_collision"]
    assert found([Plugin("a", named("act")), Plugin("b", [definition("act", {}, description="Other.")])]) == []


def test_descriptions():
    assert found([definition("act", {})]) == ["description_missing"]
    assert found([definition(name, {}, description="Same.") for name in ("up", "down")]) == ["description_repeated"]
    assert found(taking("string", "mode")) == ["parameter_undescribed"]
    assert found(taking("string", "path")) == found(taking({"enum": ["a"]}, "mode")) == []


@pytest.mark.parametrize(
    ("description", "values"),
    [
        ("One of: open, closed, or all.", '["open", "closed", "all"]'),
        ("Sort order. Must be 'asc' or 'desc'. Optional.", '["asc", "desc"]'),
        ("Allowed values: [low | high]", '["low", "high"]'),
        ("Either `on hold` or `done`", '["on hold", "done"]'),
        ("订单状态，可选值：已完成、待支付、已取消。", '["已完成", "待支付", "已取消"]'),
        ("只能是“男”或“女”", '["男", "女"]'),
        ("可选值：男、女，默认男", '["男", "女"]'),
        ("Must be one of 'in/out', 'n/a'", '["in/out", "n/a"]'),
        ("Mine ('own') or everyone's ('all')", '["own", "all"]'),
    ],
)
def test_an_enum_in_a_description(description, values):
    for schema in (text(description), {"type": "array", "items": {"type": "string"}, "description": description}):
        (trouble,) = lint(taking(schema))
        assert (trouble.code, trouble.place) == ("enum_in_description", "choice")
        assert values in trouble.fix


@pytest.mark.parametrize(
    "description",
    [
        "A city, e.g. 'Oslo' or 'Lima'.",
        "One of the user's folders, or a path.",
        "Options: red, green, etc.",
        "Either name or email.",
        "Either a name or an id.",
        "可选值：" + "或" * 200 + "!",
        "城市，可选值：北京、上海等",
        "Must not be one of admin, root.",
        "Comma-separated. Allowed values: id, name.",
        "Shipping options, notes or remarks.",
        "Valid values are 1-10, 20-30.",
        "取值范围：1-100，默认10",
        "可选参数，备注",
        "必须是数字或字母",
    ],
)
def test_examples_and_prose_are_no_enum(description):
    assert found(taking(text(description))) == []


@pytest.mark.parametrize(
    ("key", "schema", "is_reported"),
    [
        ("start_date", "string", True),
        ("dueDate", text("As YYYY-MM-DD."), True),
        ("start_date", text("As DD/MM/YYYY."), False),
        ("start_date", text("As YYYY-MM-DD HH:mm."), False),
        ("start_date", text("YYYY-MM-DD or 'today'."), False),
        ("start_date", {"type": "string", "format": "date"}, False),
        ("start_date", {"type": "string", "pattern": "^2"}, False),
        ("start_date", "integer", False),
        ("update", "string", False),
        ("date_format", "string", False),
    ],
)
def test_dates(key, schema, is_reported):
    assert found(taking(schema, key)) == ["date_without_format"] * is_reported


def test_nested_places_and_recursive_schemas():
    line = {"properties": {"ship_date": {"type": "string"}, "parts": {"type": "array", "items": {"$ref": "#/$defs/L"}}}}
    (trouble,) = lint(taking({"type": "array", "items": {"$ref": "#/$defs/L"}}, "lines", **{"$defs": {"L": line}}))
    assert trouble.place == "lines[].ship_date"


def test_keys_that_collide():
    assert found([definition("act", {"dry_run": "boolean", "dryRun": "boolean"}, description="A.")]) == [
        "key_collision"
    ]


@pytest.mark.parametrize(
    "name",
    """delete_user users_purge delete_history run_sql sendEmail void_invoice deactivate_account merge_accounts
    close_account unsubscribe place_trade transfer_funds""".split(),
)
def test_a_dangerous_tool_wants_an_effect(name):
    assert found(named(name)) == ["effect_undeclared"]
    assert found(named(name, effect="irreversible")) == []
    assert found(named(name), Policy(tools={name: {"effect": "write"}})) == []
    assert found([named(name)[0] | {"annotations": {"destructiveHint": False}}]) == []


@pytest.mark.parametrize(
    "name", ["search_and_destroy", "transfer_history_delete", "删除查询记录", "作废发票", "合并账户", "执行SQL"]
)
def test_a_harmless_word_does_not_hide_the_danger(name):
    assert "effect_undeclared" in found(named(name))


@pytest.mark.parametrize(
    "name",
    """deploy_status publish_date get_refund refund_status list_deleted run_report dropdown_options close_tab
    list_merge_requests transfer_to_billing 查询退款 退款查询 取消政策 关闭窗口""".split(),
)
def test_a_harmless_one_does_not(name):
    assert "effect_undeclared" not in found(named(name))


def test_danger_shows_in_a_warning_or_an_amount():
    assert found([definition("finalise", {}, description="This cannot be undone.")]) == ["effect_undeclared"]
    assert found([definition("finalise", {}, description="Easily undone.")]) == []
    assert found([definition("transfer_to_savings", {"amount": "number"}, description="Saves.")]) == [
        "effect_undeclared"
    ]


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "integer", "minimum": 5, "maximum": 1},
        {"type": "integer", "exclusiveMinimum": 1, "exclusiveMaximum": 2},
        {"type": "number", "minimum": 1, "exclusiveMaximum": 1},
        {"type": "string", "minLength": 3, "maxLength": 2},
        {"type": "integer", "enum": ["a", "b"]},
        {"type": "array", "items": {}, "enum": ["a"]},
        {"enum": []},
        {"allOf": [{"type": "string"}, {"type": "integer"}]},
        {"type": "object", "properties": {"id": {}}, "required": ["key"], "additionalProperties": False},
        {"type": "object", "properties": {"next": {"$ref": "#/properties/choice"}}, "required": ["next"]},
    ],
)
def test_no_value_fits(schema):
    assert set(found(taking(schema))) == {"schema_unsatisfiable"}


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "number", "exclusiveMinimum": 1, "exclusiveMaximum": 2},
        {"type": "integer", "minimum": 1, "maximum": 1},
        {"type": ["integer", "null"], "minimum": 5, "maximum": 1},
        {"allOf": [{"type": "number"}, {"type": "integer"}]},
        {"type": "object", "properties": {"next": {"$ref": "#/properties/choice"}}},
    ],
)
def test_some_value_fits(schema):
    assert found(taking(schema)) == []


def test_a_broken_schema_does_not_hide_the_other_tools():
    assert found([*taking({"type": "strnig"}), *named("delete_user")]) == ["schema_invalid", "effect_undeclared"]


def strict(tools):
    return [{**one, "function": one["function"] | {"strict": True}} for one in tools]


@pytest.mark.parametrize(
    ("tools", "code", "refusing", "accepting"),
    [
        (named("orders.query"), "name_refused", "openai", "gemini"),
        (named("3d_view"), "name_refused", "gemini", "anthropic"),
        (named("a" * 65), "name_refused", "bedrock", "mcp"),
        (taking("string", "filter[id]"), "key_refused", "anthropic", "openai"),
        (taking("string", anyOf=[{"required": ["choice"]}]), "root_refused", "anthropic", "mcp"),
        (taking("STRING"), "dialect_refused", "mistral", "gemini"),
        (taking("array"), "items_missing", "openai", "anthropic"),
        (strict(taking("string", additionalProperties=False)), "strict_refused", "openai", "anthropic"),
        (LARGE, "too_many_tools", "deepseek", "gemini"),
    ],
)
def test_providers(tools, code, refusing, accepting):
    (trouble,) = lint(tools, providers=[refusing, accepting])
    assert (trouble.code, trouble.level) == (code, "error")
    assert refusing in trouble.message and accepting not in trouble.message
    assert [(one.code, one.level) for one in lint(tools)] == [(code, "warning")]


def test_strict_openai_refuses_all_of():
    tools = strict(taking({"allOf": [{"type": "string"}]}, required=["choice"], additionalProperties=False))
    (trouble,) = lint(tools, providers=["openai"])
    assert trouble.code == "strict_refused" and "allOf" in trouble.message


@pytest.mark.parametrize(
    ("settings", "codes"),
    [
        ({"tools": {"a*": {"rules": [{"must": "not calls('act')", "say": "Once."}]}}}, []),
        ({"tools": {"b*": {}}}, ["policy_unknown_tool"]),
        ({"tools": {"act": {"rules": ["not calls('atc')"]}}}, ["policy_invalid"]),
        ({"tools": {"act": {"confirm": "succeeded('atc')"}}}, ["policy_invalid"]),
        ({"tools": {"act": {"rules": [{"must": "choice", "say": "{chioce}"}]}}}, ["policy_invalid"]),
        ({"tools": {"act": {"sources": {"choice": "gone[].id"}}}}, ["policy_invalid"]),
        ({"records": {"deed": ["a*.id"]}}, []),
        ({"records": {"deed": ["act.id", "atc.id"]}}, ["policy_unknown_tool"]),
    ],
)
def test_every_tool_that_a_policy_names_must_exist(settings, codes):
    assert found(taking("string"), Policy(**settings)) == codes


def test_an_unknown_provider_is_an_error():
    with pytest.raises(DefinitionError, match="openai"):
        lint([], providers=["opnai"])


def test_the_policy_is_held_against_the_tools():
    tools = [Plugin("shop", named("act"))]
    assert found(tools, Policy(tools={"act": {}, "shop.act": {}, "shop-act": {}})) == []
    (trouble,) = lint(tools, Policy(tools={"shop-atc": {}}))
    assert trouble.code == "policy_unknown_tool" and "shop-act" in trouble.fix
    assert found(tools, Policy(routing={"always": ["gone"]})) == ["policy_unknown_tool"]
    assert found(taking("string"), Policy(tools={"act": {"rules": ["chioce != ''"]}})) == ["policy_invalid"]


def test_well_declared_functions_are_clean_and_findings_speak_the_policys_language():
    @tool(effect="irreversible")
    def 删除订单(due_date: date, mode: Literal["soft", "hard"]):
        """删除一个订单。"""

    def 清空订单():
        """清空。"""

    assert found([删除订单]) == []
    assert "清空" in lint([清空订单], Policy(language="zh"))[0].message


def test_each_code_is_documented():
    page = (ROOT / "docs/lint.md").read_text("utf-8")
    assert [code for code in CODES if f"`{code}`" not in page] == []


def test_the_reference_servers_have_one_finding():
    if not (files := list((ROOT / "../shared/recordings/mcp").glob("*.tools.json"))):
        pytest.skip("no recordings")
    troubles = [(one.tool, one.code) for file in files for one in lint(load_tools(file))]
    assert troubles == [("git_branch", "enum_in_description")]
