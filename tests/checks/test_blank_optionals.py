from tests.cases import codes, definition, review_one, user

FIELDS = {"name": "string", "bio": "string", "roles": "array", "credits": "integer", "active": "boolean"}
BLANKS = {"name": "Ines", "bio": "", "roles": [], "credits": 0, "active": False}


def found(arguments, said, tool="update_member"):
    return codes(review_one([definition(tool, FIELDS)], tool, arguments, [user(said)]))


def test_blanks_that_nobody_asked_for_would_wipe_a_record():
    assert found(BLANKS, "Call her Ines") == ["optionals_blank"]


def test_blanks_pass_when_they_are_named_or_few_or_create_something():
    assert found(BLANKS, "Call her Ines, and wipe the bio, roles and credits") == []
    assert found({"name": "Ines", "active": False}, "Call her Ines, and suspend her") == []
    assert found(BLANKS, "Add Ines", tool="create_member") == []
