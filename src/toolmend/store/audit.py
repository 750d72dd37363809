"""From reviews to records, and from records to the log, a callback, a trace and the store. It never raises or waits."""

import json
import logging
import sys
import time
from typing import TYPE_CHECKING

from msgspec import structs

from toolmend.core.call import Call, Review, Verdict
from toolmend.core.event import Event, EventKind, Trace
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy.audit import AuditPolicy
from toolmend.store.batch import batch_for
from toolmend.store.redaction import detail_of, label, path_label, root_of, tool_label

if TYPE_CHECKING:
    from toolmend.store.ledger import Ledger

_NO_TRACE = Trace()
_HELD_BACK = {Verdict.RETRY: "corrected", Verdict.ASK: "asked"}
_ATTRIBUTES = ("code", "model", "tool", "path", "shadow", "detail")
_log = logging.getLogger("toolmend")


class Audit:
    def __init__(self, policy: AuditPolicy, ledger: "Ledger | None") -> None:
        self._policy = policy
        self._batch = None if ledger is None else batch_for(ledger, policy)

    def review(self, review: Review, model: str = "", trace: Trace = _NO_TRACE) -> None:
        """Record each finding, and count each call as sound, mended, corrected or asked."""
        outcomes = set()
        for call in review.calls + review.withheld:
            outcome = _HELD_BACK.get(call.shadowed or call.verdict) or ("mended" if call.repairs else "sound")
            outcomes.add(outcome)
            self._count("call", outcome, model, call)
            if call.repairs or call.problems:
                self._record_findings(call, outcome in _HELD_BACK.values(), model, trace)
        # One correction serves a whole reply, so repairs save a model call only if nothing else in it goes back.
        if "mended" in outcomes and outcomes.isdisjoint(_HELD_BACK.values()):
            self._count("saving", "model_call", model, structs.replace(call, tool=None))

    def record(self, event: Event) -> None:
        detail = event.detail if self._policy.values else None
        model, tool, path = label(event.model), label(event.tool), label(event.path)
        event = structs.replace(event, model=model, tool=tool, path=path, time=event.time or time.time(), detail=detail)
        if self._batch:
            text = None if detail is None else json.dumps(detail, default=str)
            # To the second, so that a burst of the same finding is one row.
            self._batch.add((event.time // 1, event.kind, event.code, model, tool, path, event.shadow, text))
        self.announce(event)

    def announce(self, event: Event) -> None:
        """Tell all but the store."""
        level = logging.WARNING if event.kind in ("fallback", "limit") else logging.INFO
        if _log.isEnabledFor(level):
            _log.log(level, "%s %s", event.kind, fields_of(event), extra={"toolmend": event})
        try:
            # A program that has not imported OpenTelemetry has set up no tracer.
            if trace := sys.modules.get("opentelemetry.trace"):
                attributes = {f"toolmend.{name}": value for name, value in _attributes(event).items()}
                trace.get_tracer("toolmend").start_span(f"toolmend.{event.kind}", attributes=attributes).end()
            if self._policy.callback:
                self._policy.callback(event)
        except Exception:
            _log.exception("an audit callback or tracer failed")

    def flush(self) -> None:
        if self._batch:
            self._batch.flush()

    def _count(self, kind: str, code: str, model: str, call: Call) -> None:
        if self._batch:
            shadow = call.shadowed is not None
            self._batch.add((time.time() // 1, kind, code, label(model), tool_label(call.tool), "", shadow, None))

    def _record_findings(self, call: Call, held_back: bool, model: str, trace: Trace) -> None:
        root, tool = root_of(call.tool), tool_label(call.tool)
        kinds: list[tuple[EventKind, Finding]] = [("repair", repair) for repair in call.repairs]
        for problem in call.problems:
            kind: EventKind = "question" if problem.kind is Kind.QUESTION else "correction" if held_back else "doubt"
            kinds.append((kind, problem))
        # The same repair to each item of a list is one record.
        distinct = {(kind, one.code, path_label(one.path, root)): one for kind, one in kinds}
        for (kind, code, path), finding in distinct.items():
            detail = detail_of(finding, root) if self._policy.values else None
            self.record(
                Event(kind, code, model, tool, path, call.shadowed is not None, 0, detail, *structs.astuple(trace))
            )


def fields_of(event: Event) -> str:
    """For a line of a log."""
    return " ".join([f"{name}={value}" for name, value in _attributes(event).items()])


def _attributes(event: Event) -> dict[str, str | bool]:
    detail = json.dumps(event.detail, default=str) if event.detail else ""
    values: list[str | bool] = [event.code, event.model, event.tool, event.path, event.shadow, detail]
    return {name: value for name, value in zip(_ATTRIBUTES, values, strict=True) if value}
