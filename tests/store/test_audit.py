import logging
import threading

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.cases import calling, definition
from tests.store.orders import ANN, MENDER, ask, sql, store_at
from toolmend import DefinitionError, Mender, Policy
from toolmend.core.event import Event, Trace
from toolmend.languages import ENGLISH
from toolmend.store import writer

TOOLS = [
    definition(
        "ship",
        {
            "count": "integer",
            "items": {"type": "array", "items": {"type": "object", "properties": {"size": {"type": "integer"}}}},
            "labels": {"type": "object", "additionalProperties": {"type": "integer"}},
            "apiKey": "integer",
            "phrase": {"type": "integer", "writeOnly": True},
        },
    )
]


def events_of(name, arguments, **audit):
    seen = []
    store_at(None, audit={"callback": seen.append, **audit}).audit.review(
        Mender(TOOLS).review(calling(name, arguments))
    )
    return seen


@pytest.fixture
def spans(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    return exporter.get_finished_spans


def test_findings_are_recorded_and_calls_counted(store_url):
    store, mender = store_at(store_url), Mender(TOOLS)
    for arguments in [{"count": 1}] * 3 + [{"items": [{"size": "1"}, {"size": "2"}]}, {"count": "many"}]:
        store.audit.review(mender.review(calling("ship", arguments)), "small\x00")
    store.audit.record(Event("fallback", "corrections", "large"))
    store.flush()
    query = "SELECT kind, code, model, tool, path, sum(count) FROM toolmend_events GROUP BY 1, 2, 3, 4, 5"
    assert sorted(sql(store_url, query)) == [
        ("call", "corrected", r"small\u0000", "ship", "", 1),
        ("call", "mended", r"small\u0000", "ship", "", 1),
        ("call", "sound", r"small\u0000", "ship", "", 3),
        ("correction", "wrong_type", r"small\u0000", "ship", "count", 1),
        ("cost", "model_call", r"small\u0000", "ship", "", 1),
        ("fallback", "corrections", "large", "", "", 1),
        ("repair", "value_type", r"small\u0000", "ship", "items[].size", 1),
        ("saving", "model_call", r"small\u0000", "", "", 1),
    ]


def test_shadow_mode_records_what_would_have_happened():
    seen = []
    review = Mender(TOOLS, Policy(mode="shadow")).review(calling("functions.ship", {"count": "many"}))
    store_at(None, audit={"callback": seen.append}).audit.review(review)
    assert [(one.kind, one.tool, one.shadow) for one in seen] == [
        ("repair", "ship", True),
        ("correction", "ship", True),
    ]


@pytest.mark.parametrize("mode", ["enforce", "shadow"])
def test_no_value_reaches_the_store_the_log_a_trace_or_the_callback(mode, tmp_path, caplog, spans):
    seen, url = [], f"sqlite:///{tmp_path}/store.db"
    store, mender = store_at(url, audit={"callback": seen.append}), Mender(TOOLS, Policy(mode=mode))
    replies = [
        calling("ship", {"count": "zhangsan"}),
        calling("ship", {"zhangsan": 1, "labels": {"zhangsan": "5"}}),
        calling("ship", '{"count": "zhangsan'),
        calling("ship_to_zhangsan", {"zhangsan": 1}),
    ]
    with caplog.at_level(logging.DEBUG, "toolmend"):
        for reply in replies:
            store.audit.review(mender.review(reply))
    store.flush()
    assert {(one.tool, one.path) for one in seen} >= {("ship", "*"), ("ship", "labels.*"), ("", "")}
    assert len(spans()) == len(seen) == len(caplog.records)
    assert spans()[0].attributes["toolmend.path"] == "count"
    written = [sql(url, "SELECT * FROM toolmend_events"), seen, caplog.text, [span.to_json() for span in spans()]]
    assert "zhangsan" not in repr(written)


def test_values_are_recorded_on_request():
    (event,) = events_of("ship", {"count": "5"}, values=True)
    assert (event.detail["before"], event.detail["after"]) == ("5", 5)
    assert events_of("send_parcel", {}, values=True)[0].detail["before"] == "send_parcel"


@pytest.mark.parametrize(
    "arguments",
    [
        {"apiKey": "hunter2"},
        {"api_key": "hunter2"},
        {"phrase": "hunter2"},
        {"count": {"db": {"Password": "hunter2"}}},
        {"count": [{"name": "Authorization", "value": "hunter2"}]},
        {"count": "postgresql://ann:hunter2@db/x"},
        {"count": "Bearer hunter2"},
        {"count": "我的密码是hunter2"},
        {"count": "sk-hunter2"},
        {"ghp_hunter2abcdefghijklmnopqrstuvwxyz": 1},
        '{"phrase": "hunter2',
    ],
)
def test_credentials_are_never_recorded(arguments):
    events = events_of("ship", arguments, values=True)
    assert events
    assert "hunter2" not in repr(events)


def test_approvals_reach_the_callback():
    seen = []
    ask(store_at(None, audit={"callback": seen.append}))
    assert [(one.kind, one.code, one.model, one.tool) for one in seen] == [
        ("approval", "asked", "some-model", "cancel_order")
    ]


def test_a_broken_callback_stops_nothing(caplog):
    store_at(None, audit={"callback": lambda _: 1 / 0}).audit.record(Event("limit", "rounds"))
    assert "ZeroDivisionError" in caplog.text
    with pytest.raises(DefinitionError, match="callback"):
        Policy(audit={"callback": "module.function"})


def test_records_are_written_by_another_thread_without_a_flush(tmp_path, monkeypatch):
    url, written, flush = f"sqlite:///{tmp_path}/store.db", threading.Event(), writer.AuditWriter.flush
    audit = store_at(url, audit={"flush_after": 0.01}).audit

    def committed(self):
        flush(self)
        if self is audit._writer and threading.current_thread() is not threading.main_thread():
            written.set()

    monkeypatch.setattr(writer.AuditWriter, "flush", committed)
    audit.record(Event("history", "healed"))
    assert written.wait(60)
    assert sql(url, "SELECT code FROM toolmend_events") == [("healed",)]


def test_a_writer_that_could_not_start_starts_with_the_next_record(tmp_path, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    started, store = [], store_at(f"sqlite:///{tmp_path}/store.db")
    for start in refuse, started.append:
        monkeypatch.setattr(threading.Thread, "start", lambda thread, start=start: start(thread))
        store.audit.record(Event("history", "healed"))
    assert [thread.name for thread in started] == ["toolmend-audit"]
    store.flush()


def test_an_approvals_steps_have_the_trace_of_their_request(store_url):
    seen = []
    store = store_at(store_url, audit={"callback": seen.append})
    calls = MENDER.review(calling("cancel_order", {"order_id": 1})).calls
    approval = store.approvals.traced(Trace("r1", "c")).ask(calls, MENDER.toolset, ANN, ENGLISH)
    store.approvals.traced(Trace("r2", "c")).claim(approval.id, MENDER.toolset, ANN)
    store.approvals.finish(approval.id, ANN)
    expected = [("asked", "r1", "c"), ("claimed", "r2", "c"), ("done", "r2", "c")]
    assert sql(store_url, "SELECT code, request, conversation FROM toolmend_events ORDER BY time") == expected
    assert [(one.code, one.request, one.conversation) for one in seen] == expected


def test_an_example_holds_neither_the_context_nor_a_credential_in_the_users_words():
    seen, tools = [], [definition("ship", {"count": "integer", "customer": "string"})]
    mender = Mender(tools, Policy(tools={"ship": {"context": {"customer": "customer"}}}))
    review = mender.review(calling("ship", {"count": "5"}), context={"customer": "zhangsan"})
    audit = store_at(None, audit={"callback": seen.append, "values": True}).audit
    audit.review(review, words="Ship 5. My password is hunter2.")
    assert seen[0].detail["arguments"] == {"count": 5}
    assert not any(secret in repr(seen) for secret in ("zhangsan", "hunter2"))


def test_the_queue_is_bounded_and_says_what_it_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_WAITING", 10)
    url = f"sqlite:///{tmp_path}/store.db"
    store = store_at(url, audit={"flush_after": 600})
    for number in range(25):
        store.audit.record(Event("history", "healed", str(number)))
    store.flush()
    counts = sql(url, "SELECT code, sum(count) FROM toolmend_events GROUP BY code ORDER BY code")
    assert counts == [("audit_dropped", 15), ("healed", 10)]
