import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from toolmend import DefinitionError
from toolmend.schema.compiled import compile_schema


def of(value, **root):
    return compile_schema({"type": "object", "properties": {"v": value}, **root})


@pytest.mark.parametrize(
    ("written", "good", "bad"),
    [
        ({"type": "dict"}, {}, []),
        ({"type": "float"}, 1.5, "1.5"),
        ({"type": "STRING", "nullable": True}, None, 1),
        ({"type": "string", "enum": ["a"], "nullable": True}, None, "b"),
        ({"allOf": [{"type": "string"}], "nullable": True}, None, 1),
        ({"type": "INTEGER", "enum": ["1", "2"]}, 2, 3),
        ({"type": "ARRAY", "min_items": "1", "items": {"any_of": [{"type": "STRING"}]}}, ["a"], [1]),
        ({"type": "object", "properties": {"a": {"type": "string", "required": True}}}, {"a": ""}, {}),
        ({"type": "array", "items": [{"type": "integer"}], "additionalItems": False}, [1], [1, 2]),
        ({"type": "number", "minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ({"type": "object", "dependencies": {"a": ["b"]}}, {"a": 1, "b": 2}, {"a": 1}),
        ({"type": "string", "format": "date", "description": None}, "2028-02-29", "2027-02-29"),
        ({"type": "INTEGER", "enum": ["-1", "0"]}, -1, 1),
        ({"type": "NUMBER", "enum": ["0.5", "1"]}, 0.5, "1"),
        ({"items": [{"type": "integer"}, {"$ref": "#/properties/v/items/0"}]}, [1, 2], [1, "a"]),
        (
            {
                "anyOf": [{"type": "integer"}, {"type": "array", "items": {"$ref": "#/properties/v/anyOf/0"}}],
                "nullable": True,
            },
            [1],
            [None],
        ),
        ({"$id": "A title", "type": "integer"}, 1, "a"),
        ({"$ref": "http://json-schema.org/draft-07/schema#"}, {"minLength": 1}, {"minLength": -1}),
    ],
)
def test_dialects(written, good, bad):
    schema = of(written, **{"$schema": "http://json-schema.org/draft-07/schema#"})
    assert schema.is_valid({"v": good})
    assert not schema.is_valid({"v": bad})


def test_required_flags_at_two_levels():
    schema = of({"type": "object", "required": True, "properties": {"a": {"required": True}}})
    assert [schema.is_valid(value) for value in ({}, {"v": {}}, {"v": {"a": 1}})] == [False, False, True]


def test_parameters_may_be_named_like_keywords():
    schema = compile_schema({"properties": {"nullable": {"type": "boolean"}, "required": {}, "ref": {}, "type": {}}})
    assert list(schema.root.properties) == ["nullable", "required", "ref", "type"]


def test_nodes_follow_references_and_recursion():
    tree = {"properties": {"kids": {"type": "array", "items": {"$ref": "#/definitions/a~1tree"}}}, "required": ["kids"]}
    schema = of({"anyOf": [{"$ref": "#/definitions/a~1tree"}, {"type": "null"}]}, definitions={"a/tree": tree})
    node = schema.at(("v", "kids", 3, "kids"))
    assert node.types == {"array"}
    assert node.accepts([{"kids": []}])
    assert not node.accepts([{}])


def test_a_schema_opens_no_file_or_url(tmp_path):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    (tmp_path / "other.json").write_text('{"type": "string"}')
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for target in (f"http://127.0.0.1:{server.server_port}/other.json", (tmp_path / "other.json").as_uri()):
            with pytest.raises(DefinitionError, match=r"other\.json"):
                of({"$ref": target})
        server.shutdown()
    assert requests == []


@pytest.mark.parametrize(
    ("written", "said"),
    [({"type": "strng"}, "properties.v.type"), ({"pattern": "("}, "pattern"), ({"$ref": "#/$defs/gone"}, "gone")],
)
def test_bad_schemas_say_where(written, said):
    with pytest.raises(DefinitionError, match=said):
        of(written)


def test_a_pattern_cannot_backtrack_forever():
    assert not of({"type": "string", "pattern": r"^(?=a)(a+)+\1$"}).is_valid({"v": "a" * 200 + "!"})


FLAGS = {"type": "object", "properties": {"dryRun": {"type": "boolean"}}}


@pytest.mark.parametrize(
    ("written", "root"),
    [
        ({"$ref": "#flags"}, {"$defs": {"a b": {"$anchor": "flags", **FLAGS}}}),
        ({"$ref": "Flags"}, {"$defs": {"a": {"$id": "Flags", **FLAGS}}}),
        ({"$ref": "https://a.test/s#/$defs/a"}, {"$id": "https://a.test/s", "$defs": {"a": FLAGS}}),
        ({"$ref": "urn:a:s#/$defs/a"}, {"$id": "urn:a:s", "$defs": {"a": FLAGS}}),
        ({"$id": "inner", "$ref": "#/$defs/a", "$defs": {"a": FLAGS}}, {}),
        ({"$ref": "#/components/schemas/a"}, {"components": {"schemas": {"a": FLAGS}}}),
    ],
)
def test_every_kind_of_local_reference_is_followed(written, root):
    schema = of(written, **root)
    assert list(schema.at(("v",)).properties) == ["dryRun"]
    assert not schema.needs_no_repair({"v": {"dry_run": True}})
    assert [error.kind.name for error in schema.errors({"v": {"dryRun": 1}})] == ["type"]


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"\A\d+\Z", "12", "12a"),
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^{\w{,2}}$", "{ab}", "{abc}"),
        (r"^(?P<one>\d)(?P=one)$", "11", "12"),
        (r"^\\Z[{]\p{Lu}{2}$", "\\Z{AB", "\\Z{Ab"),
    ],
)
def test_patterns_in_pythons_dialect(pattern, good, bad):
    schema = of({"type": "string", "pattern": pattern})
    assert (schema.is_valid({"v": good}), schema.is_valid({"v": bad})) == (True, False)


def test_an_empty_list_of_properties():
    assert compile_schema({"type": "object", "properties": [], "required": None}).is_valid({})


@pytest.mark.parametrize(
    "written",
    [
        {"not": {"properties": {"a": {"const": 1}}}},
        {"oneOf": [{"properties": {"a": {}}}, {"properties": {"a": {}, "b": {}}}]},
        {"if": {"properties": {"a": {"const": 1}}}, "then": {"required": ["c"]}},
    ],
)
def test_an_invalid_value_needs_repair_even_if_the_closed_schema_takes_it(written):
    schema = compile_schema(written)
    assert not schema.is_valid({"a": 1, "b": 2}) and not schema.needs_no_repair({"a": 1, "b": 2})
