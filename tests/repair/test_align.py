import pytest

from tests.cases import codes, definition, review_one
from toolmend import Mender
from toolmend.repair.align import MAX_REPAIRS, MAX_UNION_BYTES


def choice(*members):
    return {"type": "string", "enum": list(members)}


def list_of(items):
    return {"type": "array", "items": {"type": items} if isinstance(items, str) else items}


def sent(schema, value, effect="write", messages=()):
    return review_one([definition("act", {"v": schema}, ["v"], effect)], "act", {"v": value}, messages)


OTHER_MEANINGS = """Mbar mbar, mmol Mmol, Mrad/s mrad/s, MW mw, cal Cal, causal casual, marital martial, dessert desert,
    filled filed, compliment complement, stationery stationary, country county, scrapped scraped"""
POINT = {"type": "object", "properties": {"xPos": {"type": "integer"}}, "required": ["xPos"]}


@pytest.mark.parametrize(
    ("schema", "value", "mended"),
    [
        ("integer", "42", 42),
        ("integer", " -7 ", -7),
        ("integer", "４２", 42),
        ("integer", "3.0", 3),
        ("integer", "9" * 25, int("9" * 25)),
        ("number", "0.25", 0.25),
        ("boolean", "False", False),
        ("string", 1042, "1042"),
        ({"type": ["integer", "null"]}, "null", None),
        ({"enum": [1, 2]}, "2", 2),
        (list_of("integer"), '["1", 2]', [1, 2]),
        (list_of("number"), "(1.5, -2.0)", [1.5, -2.0]),
        (list_of(POINT), [{"x_pos": "3"}], [{"xPos": 3}]),
        (POINT, '{"xPos": 3}', {"xPos": 3}),
        ({"anyOf": [POINT, {"type": "null"}]}, {"XPOS": 3}, {"xPos": 3}),
        ({"anyOf": [POINT, list_of("integer")]}, ["1"], [1]),
        ({"allOf": [POINT, {"properties": {"y": {"type": "integer"}}}]}, {"xPos": 1, "y": "2"}, {"xPos": 1, "y": 2}),
        ({"type": "object", "additionalProperties": {"type": "integer"}}, {"0": "1"}, {"0": 1}),
        ("string", {"type": "string", "value": "a"}, "a"),
        (list_of("string"), {"item": ["a", "b"]}, ["a", "b"]),
        (list_of("integer"), {"0": "1", "1": 2}, [1, 2]),
        (list_of(POINT), {"item": {"xPos": 3}}, [{"xPos": 3}]),
        (choice("medium"), "Medium", "medium"),
        (choice("on_hold"), "On Hold", "on_hold"),
        (choice("true", "false"), True, "true"),
        (choice("退款(部分)"), "退款（部分）", "退款(部分)"),
        (choice("café"), "cafe\u0301", "café"),
        ({"anyOf": [choice("a"), {"type": "null"}]}, "null", None),
        ({"anyOf": [choice("none"), {"type": "null"}]}, "None", "none"),
        (
            {"anyOf": [POINT, {"properties": {"xPos": {}, "y": {"type": "integer"}}}]},
            {"xPos": 1, "y": "2"},
            {"xPos": 1, "y": 2},
        ),
    ],
)
def test_form_repairs(schema, value, mended):
    call = sent(schema, value)
    assert (call.verdict, repr(call.arguments["v"])) == ("run", repr(mended))
    assert call.repairs


@pytest.mark.parametrize(
    ("schema", "value", "code"),
    [
        ("integer", 2.5, "wrong_type"),
        ("integer", "2.5", "wrong_type"),
        ("integer", "0042", "wrong_type"),
        ("integer", "1.000", "wrong_type"),
        ("integer", "1,000", "wrong_type"),
        ("integer", "10²", "wrong_type"),
        ("integer", "3 boxes", "wrong_type"),
        ("integer", "两三", "wrong_type"),
        *[("integer", words, "wrong_type") for words in ("second", "三十两", "二百百一", "两千一千一")],
        ("integer", True, "wrong_type"),
        ("number", "0.1234567890123456789012", "wrong_type"),
        ("number", "1e999", "wrong_type"),
        ("number", "NaN", "wrong_type"),
        ("boolean", "maybe", "wrong_type"),
        ("boolean", 2, "wrong_type"),
        ("string", 1.10, "wrong_type"),
        ("string", ["a", "b"], "wrong_type"),
        ("string", None, "wrong_type"),
        ("integer", {"type": "hours", "value": 3}, "wrong_type"),
        (list_of("string"), "red, blue", "wrong_type"),
        (list_of("string"), '["red", "blu', "wrong_type"),
        (list_of("integer"), "(5)", "wrong_type"),
        (list_of("string"), "[draft] plan", "wrong_type"),
        *[
            (list_of("string"), text, "wrong_type")
            for text in ("", "N/A", "tea and jam", "北京和上海", "<i>a</i><i>b</i>")
        ],
        (list_of("object"), {}, "wrong_type"),
        (list_of(list_of("integer")), [1], "wrong_type"),
        ({"type": "array", "prefixItems": [{"type": "number"}] * 2}, 5, "wrong_type"),
        ({"type": "integer", "maximum": 10}, 11, "out_of_range"),
        ({"type": "string", "maxLength": 2}, "abc", "out_of_range"),
        ({"type": "string", "pattern": "^[A-Z]+$"}, "abc", "wrong_pattern"),
        ({"type": "string", "format": "email"}, "nobody", "wrong_format"),
        ({**list_of("integer"), "uniqueItems": True}, [1, 1], "schema_mismatch"),
        ({"anyOf": [POINT, list_of("integer")]}, {}, "missing_value"),
        (list_of(POINT), {"except": {"xPos": 3}}, "wrong_type"),
        (list_of("object"), {"item": {"a": 1}}, "wrong_type"),
        (list_of("integer"), {"0": 1, "2": 3}, "wrong_type"),
        *[(choice(member), value, "not_allowed") for member, value in map(str.split, OTHER_MEANINGS.split(","))],
        (choice("active"), "inactive", "not_allowed"),
        (choice("unpaid"), "paid", "not_allowed"),
        (choice("typical"), "atypical", "not_allowed"),
        (choice("existing"), "exiting", "not_allowed"),
        (choice("macroeconomy"), "microeconomy", "not_allowed"),
        (choice("Ireland"), "Iceland", "not_allowed"),
        (choice("created"), "-created", "not_allowed"),
        (choice("A+"), "A-", "not_allowed"),
        (choice("15"), "1.5", "not_allowed"),
        (choice("1M"), "1m", "not_allowed"),
        (choice("MB"), "Mb", "not_allowed"),
        (choice("Ab", "aB"), "ab", "not_allowed"),
        (choice("已付款"), "未付款", "not_allowed"),
    ],
)
def test_refusals_leave_the_value_alone(schema, value, code):
    call = sent(schema, value, "read")
    assert (call.verdict, call.arguments["v"], codes(call)) == ("retry", value, [code])


@pytest.mark.parametrize(
    ("schema", "value", "mended"),
    [(list_of("string"), "red", ["red"]), (choice("travelled"), "traveled", "travelled"), ("integer", "两千五", 2500)],
)
def test_inferred_repairs_run_a_read_and_are_suggested_for_a_write(schema, value, mended):
    read, write = sent(schema, value, "read"), sent(schema, value)
    assert (read.verdict, read.arguments["v"]) == ("run", mended)
    assert (write.verdict, write.repairs, write.problems[0].after) == ("retry", (), mended)
    assert "unchanged" not in write.correction


def test_another_regions_spelling_is_the_same_word():
    spelled = {"Colour": "color", "authorised": "authorized", "not-cancelled": "not_canceled"}
    assert {word: sent(choice(member), word, "read").arguments["v"] for word, member in spelled.items()} == spelled


NESTED = {"where": POINT | {"required": []}, "rows": list_of(POINT), "tags": "object", "limit": "integer"}


@pytest.mark.parametrize(
    ("arguments", "mended"),
    [
        ({"where.xPos": "1"}, {"where": {"xPos": 1}}),
        ({"where[xPos]": 1, "limit": 2}, {"where": {"xPos": 1}, "limit": 2}),
        ({"rows[1].xPos": 2, "rows.0.xPos": 1}, {"rows": [{"xPos": 1}, {"xPos": 2}]}),
        ({"tags": {"a": 1}, "tags.b": 2}, {"tags": {"a": 1, "b": 2}}),
    ],
)
def test_flattened_keys_are_nested(arguments, mended):
    call = review_one([definition("act", NESTED)], "act", arguments)
    assert (call.verdict, call.arguments) == ("run", mended)


@pytest.mark.parametrize(
    "arguments",
    [
        {"rows[1].xPos": 1},
        {"where": {"xPos": 1}, "where.xPos": 2},
        {"where.y": 1},
        {"tags.a.b": 1},
        {"xPos": 1},
        {"where_x_pos": 1},
        {"where": {"limit": 1}},
        {"where": {"where": {"xPos": 1}}},
        {"options": {"limit": 1}},
        {"limit": 1, "Limit": 2},
    ],
)
def test_a_value_in_a_place_that_the_tool_ignores_is_a_fault(arguments):
    call = review_one([definition("act", NESTED, effect="read")], "act", arguments)
    assert (call.arguments, [problem.kind for problem in call.problems]) == (arguments, ["fault"])


def test_a_declared_key_may_have_a_dot():
    assert codes(review_one([definition("act", NESTED | {"where.xPos": "integer"})], "act", {"where.xPos": 1})) == []


def test_two_readings_of_a_union_are_refused():
    assert sent({"anyOf": [list_of("integer"), list_of("boolean"), POINT]}, ["1", "true"]).verdict == "retry"
    other = {"type": "object", "properties": {"x_pos": {"type": "integer"}}, "required": ["x_pos"]}
    assert sent({"anyOf": [POINT, other]}, {"XPOS": 1}).verdict == "retry"


def test_null_is_dropped_only_where_it_can_mean_nothing_else():
    tools = [definition("act", {"plain": "string", "nullable": {"type": ["string", "null"]}, "free": {}})]
    call = review_one(tools, "act", {"plain": None, "nullable": None, "free": None})
    assert (call.arguments, codes(call)) == ({"nullable": None, "free": None}, ["null_omitted"])


EDIT = {"path": "string", "dryRun": "boolean"}


@pytest.mark.parametrize("keywords", [{}, {"additionalProperties": True}, {"additionalProperties": False}])
def test_a_key_is_respelled_even_where_the_schema_allows_it(keywords):
    call = review_one([definition("edit", EDIT, **keywords)], "edit", {"path": "a", "dry_run": True})
    assert (call.verdict, call.arguments) == ("run", {"path": "a", "dryRun": True})


@pytest.mark.parametrize(
    "arguments", [{"preview": True}, {"dryRun": False, "dry_run": True}, {"dry-run": False, "dry_run": True}]
)
def test_an_undeclared_key_is_never_dropped_or_chosen(arguments):
    call = review_one([definition("edit", EDIT)], "edit", arguments)
    assert (call.verdict, call.arguments, set(codes(call))) == ("retry", arguments, {"key_undeclared"})


def test_an_underscore_is_dropped_only_from_a_python_keyword():
    tools = [definition("act", {"from_": "string", "_id": "string"})]
    assert review_one(tools, "act", {"from": "a"}).arguments == {"from_": "a"}
    assert review_one(tools, "act", {"id": "a"}).verdict == "retry"


def test_keys_that_the_schema_invites_are_fine():
    assert codes(sent({"type": "object"}, {"any": 1})) == []
    assert codes(sent({**POINT, "additionalProperties": True}, {"xPos": 1, "any": 1})) == []
    assert (
        codes(sent({"properties": {"kind": {}}, "oneOf": [POINT, {"required": ["y"]}]}, {"kind": 1, "xPos": 1})) == []
    )


@pytest.mark.parametrize(
    "arguments", [{"args": {"path": "a"}}, {"edit": {"path": "a"}}, {"name": "edit", "arguments": '{"path": "a"}'}]
)
def test_a_wrapper_is_removed(arguments):
    assert review_one([definition("edit", EDIT)], "edit", arguments).arguments == {"path": "a"}


@pytest.mark.parametrize("arguments", [{"name": "erase", "arguments": {"path": "a"}}, {"except": {"path": "a"}}])
def test_what_only_looks_like_a_wrapper_stays(arguments):
    call = review_one([definition("edit", EDIT)], "edit", arguments)
    assert (call.verdict, call.arguments) == ("retry", arguments)


def test_a_deep_recursive_union_takes_no_exponential_time():
    def operator(name):
        return {"type": "object", "properties": {"op": {"const": name}, "of": {"$ref": "#/$defs/e"}}}

    expression = {"anyOf": [operator("neg"), operator("abs"), {"type": "integer"}]}
    tools = [definition("act", {"v": {"$ref": "#/$defs/e"}}, **{"$defs": {"e": expression}})]
    value, mended, broken = "7", 7, "seven"
    for _ in range(100):
        value, mended, broken = ({"op": "abs", "of": inner} for inner in (value, mended, broken))
    assert review_one(tools, "act", {"v": value}).arguments == {"v": mended}
    assert review_one(tools, "act", {"v": broken}).verdict == "retry"


def test_a_list_encoded_twice_is_no_single_item():
    assert sent(list_of("string"), '"[\\"a\\"]"', "read").arguments == {"v": ["a"]}
    assert sent(list_of("string"), '"a" "b"', "read").verdict == "retry"


def test_a_stray_key_is_doubted_beside_a_choice_of_required_keys():
    tool = definition("act", {"a": "integer", "b": "integer"}, anyOf=[{"required": ["a"]}, {"required": ["b"]}])
    assert codes(review_one([tool], "act", {"a": 1, "dry_run": True})) == ["key_undeclared"]


def test_a_key_with_two_spellings_in_a_union_is_doubted():
    union = {"anyOf": [{"type": "object", "properties": {key: {}}} for key in ("dryRun", "DryRun")]}
    call = sent(union, {"dry_run": True})
    assert (call.verdict, call.arguments) == ("retry", {"v": {"dry_run": True}})


def test_an_entry_of_a_map_is_not_renamed():
    text = {"type": "string"}
    call = sent({"type": "object", "properties": {"path": text}, "additionalProperties": text}, {"PATH": "/bin"})
    assert (call.arguments, call.problems[0].kind) == ({"v": {"PATH": "/bin"}}, "doubt")


def test_a_value_is_not_retyped_for_the_wrong_side_of_a_condition():
    sides = {side: {"properties": {"v": {"type": kind}}} for side, kind in (("then", "integer"), ("else", "string"))}
    tool = definition("act", {"exact": "boolean"}, **{"if": {"required": ["exact"]}}, **sides)
    call = review_one([tool], "act", {"v": "5"})
    assert (call.verdict, call.arguments) == ("run", {"v": "5"})


def test_a_correction_spells_out_a_format_that_demands_an_offset():
    assert "±hh:mm" in sent({"type": "string", "format": "date-time"}, "2031-05-06T07:08:09").correction


def test_a_flood_of_wrong_values_is_refused_briefly():
    assert codes(sent(list_of("integer"), ["1"] * (MAX_REPAIRS + 2))) == ["too_many_repairs"]
    assert codes(sent(list_of("integer"), ["x"] * 20_000)) == ["wrong_type"]


def test_a_fault_deep_in_a_large_union_is_traced_only_part_of_the_way():
    value = ["x" * 70_000]
    for _ in range(50):
        value = [value]
    tree = {"anyOf": [{"type": "integer"}, list_of({"$ref": "#/properties/v"})]}
    (fault,) = sent(tree, value).problems
    assert (fault.code, len(fault.path)) == ("schema_mismatch", 9)


@pytest.mark.parametrize(("last", "verdict", "found"), [(1, "run", []), ("1", "retry", ["too_intricate"])])
def test_a_large_value_under_many_unions_is_not_mended(last, verdict, found):
    value = [{"text": "x" * (MAX_UNION_BYTES // 50), "count": last}]
    for _ in range(100):
        value = [value]
    leaf = {"type": "object", "properties": {"text": {"type": "string"}, "count": {"type": "integer"}}}
    call = sent({"anyOf": [leaf, list_of({"$ref": "#/properties/v"})]}, value)
    assert (call.verdict, codes(call)) == (verdict, found)


def test_a_fault_in_a_large_value_is_sought_in_the_alternative_that_it_names():
    def shape(kind, key):
        properties = {"kind": {"const": kind}, key: list_of("integer")}
        return {"type": "object", "required": [key], "properties": properties}

    union = {"anyOf": [shape("ring", "radii"), shape("path", "points")]}
    (fault,) = sent(union, {"kind": "path", "points": [*range(20_000), "far"]}).problems
    assert (fault.code, fault.path) == ("wrong_type", ("v", "points", 20_000))


@pytest.mark.parametrize(
    ("members", "value", "verdict"),
    [
        ("m h d", "M", "retry"),
        ("S M L", "m", "run"),
        ("-r -f", "-R", "retry"),
        ("%H:%M", "%H:%m", "retry"),
        ("kb/s", "kB/s", "retry"),
        ("ms", "m/s", "retry"),
        ("Nm lbft", "nm", "retry"),
        ("CO ozone", "Co", "retry"),
        ("ms s", "mS", "retry"),
        ("MeV", "meV", "retry"),
        ("MΩ", "mΩ", "retry"),
        ("W kW MW", "mw", "retry"),
        ("hh:mm", "HH:mm", "retry"),
        ("kWh", "kW/h", "retry"),
        ("on off", "On", "run"),
        ("mon tue", "Mon", "run"),
        ("USD EUR", "usd", "run"),
        ("kg lb", "KG", "run"),
        ("zh-CN", "zh_cn", "run"),
        ("macOS iOS", "macos", "run"),
        ("UTC-8", "UTC8", "retry"),
        ("UTC-8", "utc-8", "run"),
        ("DD/MM/YYYY", "DD-MM-YYYY", "retry"),
        ("DD/MM/YYYY", "dd/mm/yyyy", "run"),
    ],
)
def test_case_and_separators_stay_where_they_are_the_meaning(members, value, verdict):
    assert sent(choice(*members.split()), value).verdict == verdict
    assert sent(choice(*members.split()), value, "read").verdict == verdict


def test_a_flag_keeps_its_case():
    assert review_one([definition("grep", {"-A": "integer"})], "grep", {"-a": 3}).verdict == "retry"


@pytest.mark.parametrize(
    ("keywords", "verdict", "arguments"),
    [
        ({"description": "Pass null to unassign."}, "retry", {"owner": None}),
        ({"description": "传null表示清空"}, "retry", {"owner": None}),
        ({"description": "Or null if not known."}, "run", {}),
        ({"description": "A non-null login."}, "run", {}),
        ({"x-nullable": True}, "run", {"owner": None}),
    ],
)
def test_a_null_that_the_author_gave_a_meaning_is_not_dropped(keywords, verdict, arguments):
    call = review_one([definition("assign", {"owner": {"type": "string", **keywords}})], "assign", {"owner": None})
    assert (call.verdict, call.arguments) == (verdict, arguments)


@pytest.mark.parametrize(
    ("name", "sound", "unsound"),
    [
        ("uri", "https://例子.cn/商品?筛选[色]=红", "例子.cn/商品"),
        ("uri-reference", "../São_Paulo", "see the page"),
        ("duration", "PT1H0.5S", "P1DT"),
        ("time", "09:30:00", "24:30:00"),
    ],
)
def test_formats_are_as_wide_as_tools_take_them(name, sound, unsound):
    schema = {"type": "string", "format": name}
    assert (sent(schema, sound).verdict, sent(schema, sound).arguments) == ("run", {"v": sound})
    assert sent(schema, unsound).verdict == "retry"


def test_only_the_unsound_parts_of_large_arguments_are_walked():
    rows = [{"xPos": 1} for _ in range(1000)]
    tools = [definition("act", {"kept": list_of(POINT), "rows": list_of(POINT), "limit": "integer"})]
    arguments = {"kept": rows, "rows": [*rows, {"x_pos": "2"}, {"xPos": 3, "y": 4}], "limit": "5"}
    (call,) = Mender(tools).review([{"type": "tool_use", "id": "1", "name": "act", "input": arguments}]).calls
    assert call.arguments == {"kept": rows, "rows": [*rows, {"xPos": 2}, {"xPos": 3, "y": 4}], "limit": 5}
    assert [problem.path for problem in call.problems] == [("rows", 1001, "y")]
    assert call.arguments["kept"] is rows


def test_chinese_numerals_are_read_when_they_spell_a_number():
    spelled = {"两": 2, "十一": 11, "一百零五": 105, "两万三千五": 23500, "一千一百万": 11_000_000, "负三点零五": -3.05}
    assert {words: sent("number", words, "read").arguments["v"] for words in spelled} == spelled


@pytest.mark.parametrize(
    ("schema", "sound", "unsound"),
    [
        ({"properties": {"id": {"readOnly": True}, "n": {}}, "required": ["id", "n"]}, {"n": 1}, {}),
        (
            {"allOf": [{"properties": {"at": part}} for part in (POINT, {"properties": {"x_pos": {}}})]},
            {"at": {"xPos": 1, "x_pos": 2}},
            {"at": {}},
        ),
    ],
)
def test_schemas_are_read_as_their_authors_meant_them(schema, sound, unsound):
    call = sent(schema, sound)
    assert (call.verdict, call.arguments, codes(call)) == ("run", {"v": sound}, [])
    assert sent(schema, unsound).verdict == "retry"
