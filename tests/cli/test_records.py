import io
import json

import pytest

from toolmend import InputError
from toolmend.files import read_records

ITEMS = [{"text": "一 ] , [ \ud83d", "id": 10**30, "list": [1.5, {}]}, 12.25, "x", [], None] * 20
OBJECTS = [ITEMS[0]] * 50


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr("toolmend.files.MAX_LINE", 300)
    monkeypatch.setattr("toolmend.files._CHUNK", 7)


def read(text):
    return [record for _, record in read_records(io.BytesIO(text.encode(errors="backslashreplace")))]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ITEMS, ensure_ascii=False),
        "\ufeff\r\n" + json.dumps(ITEMS, indent=2).replace("\n", "\r\n") + "\r\n",
        "[" + ", \n ".join(map(json.dumps, ITEMS)) + "]",
        "[" + "\n,".join(map(json.dumps, ITEMS)) + "\n]",
    ],
    ids=["one line", "indented", "comma last", "comma first"],
)
def test_an_array_may_be_longer_than_the_limit_of_a_record(text):
    assert read(text) == ITEMS


def test_so_may_indented_objects_and_a_bad_one_is_passed_over():
    sound = "".join(json.dumps(one, indent=2) + "\n\n" for one in OBJECTS)
    records = read(sound + "{\n  oops\n}\n" + sound)
    assert isinstance(records.pop(len(OBJECTS)), InputError)
    assert records == OBJECTS * 2


@pytest.mark.parametrize("text", ["[]", "[\n]", " [ ]\n"])
def test_an_empty_array(text):
    assert read(text) == []


@pytest.mark.parametrize("rest", ["", "3", '{"a": ', "oops, 4]", "3 4]", "] more", f'"{"x" * 900}"]', "[" * 5000])
def test_an_array_is_read_as_far_as_it_is_sound(rest):
    *items, fault = read(f"[1, 2, {rest}")
    assert (items, type(fault)) == ([1, 2], InputError)
