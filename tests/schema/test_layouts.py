import pytest

from tests.cases import definition
from toolmend.schema.compiled import Schema
from toolmend.schema.layouts import Edge, fits_layout, layout_of

DATE = {"type": "string", "format": "date"}


def node(schema):
    schema = {"type": "string", "description": schema} if isinstance(schema, str) else schema
    return Schema(definition("tool", {"key": schema})["function"]["parameters"]).at(("key",))


@pytest.mark.parametrize(
    ("key", "schema", "edge", "is_trip"),
    [
        ("travelDate", "", Edge.POINT, False),
        ("created_at", "", Edge.POINT, False),
        ("start_date_to", "", Edge.END, False),
        ("check_out", "", Edge.END, True),
        ("出发日期", "", Edge.START, True),
        ("d1", "The first day, as DD/MM/YYYY", Edge.START, False),
        ("newer", {"type": "integer", "description": "Unix time"}, Edge.POINT, False),
    ],
)
def test_a_name_or_a_description_declares_a_date(key, schema, edge, is_trip):
    layout = layout_of(key, node(schema))
    assert (layout.is_declared, layout.edge, layout.is_trip) == (True, edge, is_trip)


@pytest.mark.parametrize(
    ("key", "schema"),
    [
        ("date_format", ""),
        ("q", "A query such as after:YYYY-MM-DD"),
        ("time", {"type": "integer"}),
        ("at", {"enum": [1]}),
    ],
)
def test_other_parameters_have_no_layout(key, schema):
    assert layout_of(key, node(schema)) is None


@pytest.mark.parametrize(
    ("schema", "value", "fits"),
    [
        (DATE, "2026-05-03", True),
        ("As YYYY-MM-DD", "2026/5/3", False),
        ("As YYYY-MM-DD", "yesterday", False),
        ("As YYYY-MM-DD", "YYYY-MM-DD", False),
        ("As YYYY-MM-DD", "2026-02-30", False),
        ("As YYYY-MM-DD; send 'latest' for the newest", "latest", True),
        ("YYYY-MM-DD, or a word like 'today'", "tomorrow", True),
        ("The day of the visit", "tomorrow", True),
        ({"type": "integer", "description": "Unix time in milliseconds"}, 1779070000, False),
        ({"type": "integer", "description": "Unix time in milliseconds"}, 0, True),
        ({"type": "integer", "description": "Unix time in seconds or milliseconds"}, 1779070000, True),
    ],
)
def test_a_value_fits_what_is_prescribed_or_offered(schema, value, fits):
    assert fits_layout("date", node(schema), value) is fits
