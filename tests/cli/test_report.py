import json
import shutil
import stat
import time

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from tests.cases import calling, definition
from tests.postgres import absent
from tests.store.orders import ask, sql, store_at
from toolmend import Mender, Policy, wrap
from toolmend.cli import main, streams
from toolmend.core.conversation import Conversation
from toolmend.core.event import Event, Trace
from toolmend.languages.en.wording.reasons import REASONS
from toolmend.store import file_url
from toolmend.testing import ScriptedModel, call
from toolmend.turn.caller import Caller
from toolmend.turn.inputs import conversation_digest
from toolmend.wording import report as wording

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
    counts = {"calls": 7, "sound": 4, "mended": 2, "corrected": 1, "asked": 0, "observed": 0, "unchecked": 0}
    counts["confirmations"] = 0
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
    assert "is no page" in report(database, "--html", database).output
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
    assert page.locator(".cards b").all_inner_texts() == ["84", "24", "12", "0", "0", "12"]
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


def test_all_advice_is_for_codes_that_exist():
    starts = [start for starts in wording._ADVICE for start in starts.split()]
    assert [start for start in starts if not any(code.startswith(start) for code in REASONS)] == []


@pytest.mark.parametrize(
    ("code", "key", "followed"),
    [
        ("date_mismatch", "timezone", 'timezone = "Asia/Shanghai"'),
        ("identifier_unsourced", "sources", '[tools."sh*"]\nsources = { id = "list_parcels[].id" }'),
        ("missing_value", "context", '[tools.ship]\ncontext = { id = "parcel" }'),
    ],
)
def test_it_gives_no_advice_that_the_policy_follows(tmp_path, code, key, followed):
    store = store_at(f"sqlite:///{tmp_path}/store.db")
    store.audit.record(Event("correction", code, "small", "ship", "id"))
    store.flush()
    (tmp_path / "policy.toml").write_text(followed)
    assert f"`{key}`" in report(tmp_path / "store.db").output
    assert f"`{key}`" not in report(tmp_path / "store.db", "--config", tmp_path / "policy.toml").output


def test_shadow_mode_counts_what_enforcing_would_cost(store_url):
    tools = [definition("void", {"n": "integer"}, ["n"], "irreversible")]
    store, mender = store_at(store_url), Mender(tools, Policy(mode="shadow"))
    for arguments in {"n": 1}, {"n": 2}, {"n": "many"}:
        store.audit.review(mender.review(calling("void", arguments)))
    store.flush()
    found = json.loads(report(store_url).output)
    assert found["costs"] == {"confirmations": 2, "questions": 0, "model_calls": 1}
    assert found["tools"][0]["confirmations"] == 2


def test_observed_and_unchecked_calls_are_not_sound(store_url):
    store = store_at(store_url)
    mender = Mender([definition("track", {"parcel_id": "string"})], Policy(findings={"doubt": "shadow"}))
    store.audit.review(mender.review(calling("track", {"parcel_id": "PX-88231"}), ["Where is my parcel?"]))
    store.audit.review(mender.review(calling("shell", {}), unlisted=True))
    store.flush()
    found = json.loads(report(store_url).output)
    assert [found["total"][outcome] for outcome in ("calls", "sound", "observed", "unchecked")] == [2, 0, 1, 1]
    assert {(one["kind"], one["code"]) for one in found["findings"]} == {
        ("observed", "identifier_unsourced"),
        ("observed", "unchecked"),
    }


def test_one_request_or_conversation_with_examples(store_url, tmp_path):
    store, mender = store_at(store_url, audit={"values": True}), Mender([definition("ship", {"n": "integer"})])
    ann = conversation_digest(Conversation(), Caller("ann", "chat-1"))
    for number, conversation in enumerate([ann, ann, "another"]):
        review = mender.review(calling("ship", {"n": str(number)}))
        store.audit.review(review, "small", Trace(f"r{number}", conversation), f"寄 {number} 个")
    store.flush()
    one = json.loads(report(store_url, "--request", "r1").output)
    assert one["total"]["calls"] == 1
    assert {(event["request"], event["conversation"]) for event in one["trail"]} == {("r1", ann)}
    (example,) = one["codes"][0]["examples"]
    assert (example["words"], example["call"], example["fate"]) == ("寄 1 个", 'ship {"n":1}', "mended")
    assert "before: 1" in example["evidence"]
    for names in [ann], ["chat-1", "--principal", "ann"]:
        assert json.loads(report(store_url, "--conversation", *names).output)["total"]["calls"] == 2
    report(store_url, "--html", tmp_path / "page.html")
    assert stat.S_IMODE((tmp_path / "page.html").stat().st_mode) == 0o600
    assert "users' words" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("again", "sequel"),
    [(call("track", {"parcel_id": "PX-88231"}), "stood_by"), (call("track", {}), "changed"), ("Which?", "dropped")],
)
def test_what_a_correction_led_to(tmp_path, again, sequel):
    policy = Policy(store=f"sqlite:///{tmp_path}/store.db")
    with ScriptedModel(call("track", {"parcel_id": "PX-88231"}), again) as model:
        wrap(model.client(), policy=policy).chat.completions.create(
            model="small",
            tools=[definition("track", {"parcel_id": "string"})],
            messages=[{"role": "user", "content": "Where is my parcel?"}],
        )
    store_at(policy.store).flush()
    (code,) = json.loads(report(tmp_path / "store.db").output)["codes"]
    assert {name: count for name in ("changed", "stood_by", "dropped") if (count := code[name])} == {sequel: 1}


def test_the_second_opinion_is_reported_apart(store_url):
    store = store_at(store_url)
    store.audit.record(Event("opinion", "agreed", "reviewer"))
    for _ in range(2):
        store.audit.opinion_usage({"input_tokens": 300, "service_tier": "standard"}, "reviewer")
    store.flush()
    found = json.loads(report(store_url).output)
    assert (found["opinions"], found["opinion_usage"]) == ({"agreed": 1}, {"input_tokens": 600})
    assert (found["models"], found["events"]) == ([], {})
