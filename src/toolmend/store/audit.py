"""From reviews to events, and from events to the log, a callback, a trace and the store. It never raises or waits."""

import json
import logging
import sys
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from toolmend.core.call import Review
from toolmend.core.event import NO_TRACE, Event, Trace
from toolmend.core.policy.audit import AuditPolicy
from toolmend.store.outcomes import counts_of, fate_of, findings_of, sequels_of
from toolmend.store.redaction import detail_of, label, tool_label
from toolmend.store.writer import EventRow, writer_for

if TYPE_CHECKING:
    from toolmend.store.ledger import Ledger

_ATTRIBUTES = ("code", "model", "tool", "path", "shadow", "request", "conversation")
_log = logging.getLogger("toolmend")


class Audit:
    def __init__(self, policy: AuditPolicy, ledger: "Ledger | None") -> None:
        self._policy = policy
        self._writer = None if ledger is None else writer_for(ledger, policy)

    def review(self, review: Review, model: str = "", trace: Trace = NO_TRACE, words: str = "") -> None:
        """Record each finding, and count each call. The user's `words` are kept only under `audit.values`."""
        calls = review.calls + review.withheld
        if self._writer:
            shadow = any(call.shadowed for call in calls)
            for kind, code, tool in counts_of(review):
                self._count(kind, code, model, trace, tool, shadow=shadow)
        for call in calls:
            for (kind, code, path), finding in findings_of(call).items():
                detail = detail_of(finding, call, words) | {"fate": fate_of(call)} if self._policy.values else None
                shadow = call.shadowed is not None or (kind == "observed" and code != "unchecked")
                about = model, tool_label(call.tool), path, shadow
                self.record(Event(kind, code, *about, 0, detail, trace.request, trace.conversation))

    def sequel(self, earlier: Review, later: Review, model: str = "", trace: Trace = NO_TRACE) -> None:
        """Count what a correction or a second draft led to."""
        for sequel, code, tool, path in sequels_of(earlier, later):
            self._count(sequel, code, model, trace, tool, path)

    def opinion_usage(self, usage: Mapping[str, object] | None, model: str = "", trace: Trace = NO_TRACE) -> None:
        """Count the reviewing model's tokens, under the provider's names for them."""
        for name, tokens in (usage or {}).items():
            if type(tokens) is int and 0 < tokens < 2**40:
                self._count("opinion_usage", label(name), model, trace, count=tokens)

    def record(self, event: Event) -> None:
        about = label(event.model), label(event.tool), label(event.path), event.shadow, event.time or time.time()
        detail = event.detail if self._policy.values else None
        event = Event(event.kind, event.code, *about, detail, label(event.request), event.conversation)
        if self._writer:
            self._writer.add(EventRow.of(event))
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
        if self._writer:
            self._writer.flush()

    def _count(
        self,
        kind: str,
        code: str,
        model: str,
        trace: Trace,
        tool: str = "",
        path: str = "",
        *,
        shadow: bool = False,
        count: int = 1,
    ) -> None:
        """For figures that only a report needs."""
        if self._writer:
            about = label(model), tool, path, shadow, None, label(trace.request), trace.conversation
            self._writer.add(EventRow(time.time(), kind, code, *about), count)


def fields_of(event: Event) -> str:
    """For a line of a log."""
    return " ".join([f"{name}={value}" for name, value in _attributes(event).items()])


def _attributes(event: Event) -> dict[str, str | bool]:
    detail = {"detail": json.dumps(event.detail, default=str)} if event.detail else {}
    return {name: value for name in _ATTRIBUTES if (value := getattr(event, name))} | detail
