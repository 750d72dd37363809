import pytest

from tests.cases import calling, codes, definition, result, review_one, user

TEXTS = {"path": "string", "content": "string"}


def written(content, shown="", tool="save_file", said="Change the colour"):
    history = [user(said), calling("open_file", {}, "earlier"), result(shown, "earlier")]
    return codes(review_one([definition(tool, TEXTS)], tool, {"path": "theme", "content": content}, history))


@pytest.mark.parametrize("line", ["// ... existing rules ...", "/* remaining rules unchanged */", "# ……其余代码不变"])
def test_a_line_that_stands_for_the_rest(line):
    content = f"colour: teal\n{line}\n"
    assert written(content) == ["content_elided"]
    assert written(content, shown=f"colour: red\n{line}\n") == []
    assert written(content, tool="edit_file") == []


@pytest.mark.parametrize("line", ["# Keep existing rows", "...", "# loading...", "print('the rest of it...')"])
def test_ordinary_comments_and_ellipses_pass(line):
    assert written(f"colour: teal\n{line}\n") == []


@pytest.mark.parametrize("form", ["{:>6}\t{}", "{:>4}→{}", "{}: {}", "{}|{}"])
def test_the_readers_line_numbers(form):
    def numbered(*lines):
        return "\n".join(form.format(*pair) for pair in enumerate(lines, 1))

    shown = numbered("[theme]", "", "colour = red", "font = serif")
    assert written(numbered("[theme]", "", "colour = teal", "font = serif"), shown) == ["content_numbered"]
    assert written("[theme]\n\ncolour = teal\nfont = serif", shown) == []


def test_rows_with_ids_are_no_line_numbers():
    assert written("1|red\n2|teal\n3|plum\n", shown="1|red\n2|blue\n3|plum\n") == []


@pytest.mark.parametrize("mask", ["[REDACTED]", "sk-********", "<hidden>"])
def test_a_mask_is_doubted_only_if_a_tool_put_it_there(mask):
    assert written(f"COLOUR=teal\nKEY={mask}\n", f"COLOUR=red\nKEY={mask}\n") == ["content_masked"]
    assert written(f"COLOUR=teal\nKEY={mask}\n", "COLOUR=red\nKEY=swordfish\n") == []


def test_line_breaks_that_were_escaped_twice():
    assert written("a = 1\\nb = 2\\nc = 3") == ["content_one_line"]
    assert written('{"motd": "one\\ntwo\\nthree"}') == []
