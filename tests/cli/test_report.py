import json
import shutil
import time

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from tests.cases import calling, definition
from tests.postgres import absent
from tests.store.orders import ask, sql, store_at
from toolmend import Mender, Policy
from toolmend.cli import main, streams
from toolmend.core.event import Event
from toolmend.store import file_url
from toolmend.wording.report import advice_for

MARKUP = ['<img src=x onerror="document.title=1">', "</style></svg><script>document.title=2</script>", "[red]查询&amp;"]


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)


def fill(url, names=("ship",), mode="enforce"):
    store = store_at(url)
    for name in names:
        mender = Mender([definition(name, {name: "integer"}, [name])], Policy(mode=mode))
        for model, arguments in [("large", {name: 1})] * 4 + [("small", {name: "1"})] * 2 + [("small", {})]:
            store.audit.review(mender.review(calling(name, arguments)), model if len(names) == 1 else name)
    store.flush()
    return store


def test_json(store_url):
    store = fill(store_url)
    ask(store)
    store.audit.record(Event("limit", "rounds"))
    store.flush()
    found = json.loads(report(store_url).output)
    counts = {"calls": 7, "sound": 4, "mended": 2, "corrected": 1, "asked": 0}
    assert found["total"] == {"name": "all", **counts, "findings": {"value_type": 2, "missing_value": 1}}
    assert found["model_calls_saved"] == 2
    assert [(model["name"], model["calls"]) for model in found["models"]] == [("small", 3), ("large", 4)]
    assert found["findings"][0] == {
        "kind": "repair",
        "code": "value_type",
        "tool": "ship",
        "path": "ship",
        "count": 2,
        "models": {"small": 2},
    }
    assert "Models leave out `ship`" in found["advice"][1]["text"]
    assert found["events"] == {"approval": {"asked": 1}, "limit": {"rounds": 1}}


def test_the_timeline_has_no_gaps_and_since_cuts_it(store_url):
    hour = time.time() // 3600 * 3600
    for age, code in (30 * 3600, "sound"), (29 * 3600 + 0.25, "mended"), (0, "corrected"):
        values = {"time": hour - age, "code": code}
        sql(
            store_url,
            "INSERT INTO toolmend_events VALUES (:time, 'call', :code, '', '', '', true, 5, NULL, '', '')",
            **values,
        )
    whole = json.loads(report(store_url).output)
    assert (whole["step_seconds"], whole["shadow_calls"]) == (3600, 15)
    assert [bar["calls"] for bar in whole["timeline"]] == [10, *[0] * 29, 5]
    assert json.loads(report(store_url, "--since", "24h").output)["total"]["calls"] == 5
    assert json.loads(report(store_url, "--since", "2999-01-01").output)["first"] is None


def test_the_terminal_shows_names_as_text(tmp_path, monkeypatch):
    fill(f"sqlite:///{tmp_path}/store.db", [MARKUP[2], "\x1b[2J"], "shadow")
    monkeypatch.setattr("toolmend.cli.report.for_people", lambda: True)
    streams.console.cache_clear()
    shown = report(tmp_path / "store.db").output
    assert all(text in shown for text in (MARKUP[2], "would be saved", "shadow mode", "28.6%", "What to change"))
    assert "\x1b[2J" not in shown
    assert "Nothing was recorded" in report(tmp_path / "store.db", "--since", "2999-01-01").output


def test_it_reads_the_policys_store_or_the_default_one(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    fill(f"sqlite:///{tmp_path}/toolmend/toolmend.db")
    fill(f"sqlite:///{tmp_path}/named.db", ["a", "b"])
    (tmp_path / "policy.toml").write_text(f'store = "sqlite:///{tmp_path}/named.db"')
    assert json.loads(report().output)["total"]["calls"] == 7
    assert json.loads(report("--config", tmp_path / "policy.toml").output)["total"]["calls"] == 14


@pytest.mark.parametrize("name", ["what?.db", "a%20b.db"])
def test_a_files_name_is_not_read_as_a_url(tmp_path, name):
    fill(file_url(str(tmp_path / name)))
    assert (tmp_path / name).exists()
    assert json.loads(report(tmp_path / name).output)["total"]["calls"] == 7


def test_mistakes_are_named_and_touch_no_file(tmp_path):
    database = tmp_path / "store.db"
    fill(f"sqlite:///{database}")
    assert "no such file" in report(tmp_path / "typo.db").output
    assert not (tmp_path / "typo.db").exists()
    assert "--since" in report(database, "--since", "lately").output
    assert "is a database" in report(database, "--html", database).output
    assert "No such file" in report(database, "--html", tmp_path / "nowhere" / "page.html").output
    assert json.loads(report(database).output)["total"]["calls"] == 7


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or absent("Chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])
        # The page must be safe without its content security policy too.
        yield browser.new_page(bypass_csp=True)
        browser.close()


def test_the_page_in_chromium(tmp_path, page):
    fill(f"sqlite:///{tmp_path}/store.db", [*MARKUP, *(f"tool_{'x' * 100}{number}" for number in range(9))])
    report(tmp_path / "store.db", "--html", tmp_path / "report.html")
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", complaints.append)
    page.goto((tmp_path / "report.html").as_uri())

    assert (page.title(), len(requests), complaints) == ("toolmend report", 1, [])
    assert page.locator("img, script").count() == 0
    assert page.locator(".cards b").all_inner_texts() == ["84", "24", "12", "0", "24"]
    tools = page.locator("section:has(h2:text-is('Tools'))")
    assert set(MARKUP) <= set(tools.locator("td:first-child").all_text_contents())
    assert tools.locator("tr:visible").count() == 11
    tools.locator("summary").click()
    assert tools.locator("tr:visible").count() == 13

    def height(outcome):
        return sum(part.bounding_box()["height"] for part in page.locator("svg").first.locator(outcome).all())

    assert height(".sound") == pytest.approx(height(".corrected") * 4, rel=0.05)
    assert height(".sound") > 50
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


@pytest.mark.parametrize("code", ["choice_unasked", "context_absent", "calls_joined", "value_escaped", "call_broken"])
def test_findings_that_a_change_can_prevent_have_advice(code):
    assert advice_for(code, "ship")
    assert advice_for("context_filled", "ship") is None
