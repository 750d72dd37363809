"""Approvals: asked for, then claimed at most once. If the store is down, only `forget` raises; the rest say so.

An approval's id is a digest of all that the user agrees to, and of whose it is. The id travels in the question,
so a stored call that has been changed no longer matches it.
"""

import json
import logging
import re
import secrets
import time
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from sqlalchemy import Row

from toolmend.core.approval import Approval, Claim, HeldCall, Owner, Standing
from toolmend.core.call import Call, Verdict
from toolmend.core.event import NO_TRACE, Event, Trace
from toolmend.core.policy.approvals import ApprovalPolicy
from toolmend.languages import LANGUAGES, Language
from toolmend.schema.toolset import Offer, Toolset
from toolmend.store.audit import Audit
from toolmend.store.digest import digest
from toolmend.store.errors import StoreError
from toolmend.store.ledger import PENDING, Ledger, Transaction, step_events
from toolmend.store.redaction import label, tool_label
from toolmend.wording import approvals as wording

_CLAIMED = "claimed"
_ID = re.compile(r"[0-9a-f]{16}")
_log = logging.getLogger("toolmend")


class _Terms(msgspec.Struct, frozen=True):
    nonce: str
    calls: tuple[HeldCall, ...]
    summary: str
    language: str
    expires: float
    carry: str

    def approval(self, owner: Owner) -> Approval:
        approval_id = digest([owner, self])[:16]
        question = wording.question(self.summary, approval_id, LANGUAGES[self.language])
        return Approval(approval_id, self.calls, self.summary, question, self.expires, self.carry)


class Approvals:
    def __init__(self, policy: ApprovalPolicy, ledger: Ledger, audit: Audit, trace: Trace | None = None) -> None:
        self._policy, self._ledger, self._audit, self._trace = policy, ledger, audit, trace

    def traced(self, trace: Trace) -> "Approvals":
        """The same approvals, for one request. Without this, a step is recorded under the trace of the one before."""
        return Approvals(self._policy, self._ledger, self._audit, Trace(label(trace.request), trace.conversation))

    def ask(
        self,
        calls: Sequence[Call],
        toolset: Toolset,
        owner: Owner,
        language: Language,
        model: str = "",
        carry: str = "",
        spelled: Sequence[Call] = (),
    ) -> Approval | None:
        """Hold `calls` until the user answers; those that need a yes are shown. None if the store is down.

        `spelled` are the calls to show, where `carry` has more digits of a number than `calls` can hold.
        """
        offers = [toolset.by_name[call.name] for call in calls]
        pairs = list(zip(calls, offers, strict=True))
        chosen = [at for at, call in enumerate(calls) if call.verdict is Verdict.CONFIRM] or range(len(calls))
        shown = [(spelled or calls)[at] for at in chosen]
        held = tuple(_held(call, offer) for call, offer in pairs)
        summary = wording.summary(shown, language)
        terms = _Terms(
            secrets.token_hex(16), held, summary, language.code, time.time() + self._policy.expires_after, carry
        )
        approval, body = terms.approval(owner), json.dumps(terms, default=msgspec.to_builtins).encode()
        model, tools = label(model), "\n".join(tool_label(offers[at].tool) for at in chosen)
        trace = self._trace or NO_TRACE
        about = {"model": model, "tools": tools, **msgspec.structs.asdict(trace)}
        try:
            with self._ledger.transaction() as transaction:
                transaction.add_approval(id=approval.id, owner=digest(owner), expires=terms.expires, body=body, **about)
                events = transaction.add_step("asked", model, tools, trace)
        except StoreError as error:
            _log.error("a call that needs approval was not run: %s", error)
            return None
        self._announce(events)
        return approval

    def claim(
        self,
        approval_id: str,
        toolset: Toolset,
        owner: Owner,
        shown: str | None = None,
        release: bool = False,
        has_left: Callable[[], bool] | None = None,
        is_allowed: Callable[[Approval], bool] | None = None,
    ) -> Claim:
        """Take the right to run an approval's calls.

        Args:
            shown: The message that the user said yes to. None if the application itself approves.
            release: Whether the calls go to an application, so that `finish` will never be called.
            has_left: Whether whoever would get the calls has given up. The approval then stays open.
            is_allowed: Checks the calls again. It may be slow, so it runs before the transaction.
        """
        pending = self.pending(approval_id, owner) if is_allowed else None
        # An approval that could not be read has not been checked again, so it must not be granted.
        is_checked = pending is not None or is_allowed is None
        is_barred = is_allowed and pending and _is_as_asked(pending, toolset, shown) and not is_allowed(pending)

        def decide(row: Row[Any], now: float) -> tuple[str | None, Claim]:
            if has_left and has_left():
                return None, Claim(Standing.UNAVAILABLE)
            if row.expires <= now:
                return Standing.EXPIRED, Claim(Standing.EXPIRED)
            approval = _read(row, owner)
            if approval is None or not _is_as_asked(approval, toolset, shown):
                return Standing.ALTERED, Claim(Standing.ALTERED)
            if is_barred:
                return Standing.BARRED, Claim(Standing.BARRED)
            if not is_checked:
                return None, Claim(Standing.UNAVAILABLE)
            return Standing.RELEASED if release else _CLAIMED, Claim(Standing.GRANTED, approval)

        return self._settle(approval_id, owner, PENDING, decide)

    def withdraw(self, approval_id: str, owner: Owner) -> Standing:
        withdrawn = Standing.WITHDRAWN, Claim(Standing.WITHDRAWN)
        return self._settle(approval_id, owner, PENDING, lambda *_: withdrawn).standing

    def finish(self, approval_id: str, owner: Owner, outcome: str = "") -> None:
        """Say that the claimed calls have ended. Until then their outcome is unknown."""
        done = Standing.DONE, Claim(Standing.DONE)
        self._settle(approval_id, owner, _CLAIMED, lambda *_: done, outcome.encode(errors="surrogatepass"))

    def look(self, approval_id: str, owner: Owner) -> Claim | None:
        """What became of an approval, without changing it. None while it is pending."""
        return found if isinstance(found := self._open_row(approval_id, owner), Claim) else None

    def pending(self, approval_id: str, owner: Owner) -> Approval | None:
        """The approval, if it can still be answered."""
        return None if isinstance(found := self._open_row(approval_id, owner), Claim) else _read(found, owner)

    def forget(self, owner: Owner) -> None:
        """Withdraw the owner's approvals, and erase their calls and outcomes. Raises `StoreError` if it cannot."""
        with self._ledger.transaction() as transaction:
            withdrawals = transaction.forget_approvals(digest(owner))
        self._announce(withdrawals)

    def _open_row(self, approval_id: str, owner: Owner) -> Row[Any] | Claim:
        """The row of an approval that can still be answered, or else what became of it."""
        try:
            with self._ledger.transaction(write=False) as transaction:
                row = _find(transaction, approval_id, owner)
        except StoreError as error:
            _log.error("an approval could not be read: %s", error)
            return Claim(Standing.UNAVAILABLE)
        if row is None or row.state != PENDING:
            return _settled(row)
        return Claim(Standing.EXPIRED) if row.expires <= transaction.now else row

    def _settle(
        self,
        approval_id: str,
        owner: Owner,
        source: str,
        decide: Callable[[Row[Any], float], tuple[str | None, Claim]],
        body: bytes = b"",
    ) -> Claim:
        """Move an approval on from the state `source`, unless it has left that state or another process wins."""
        try:
            with self._ledger.transaction() as transaction:
                row, events = _find(transaction, approval_id, owner), []
                if row is not None and row.state == source:
                    step, claim = decide(row, transaction.now)
                    if step is None:
                        return claim
                    if not (events := transaction.move(row, step, body, self._trace)):
                        row = _find(transaction, approval_id, owner)
        except StoreError as error:
            _log.error("an approval could not be changed: %s", error)
            return Claim(Standing.UNAVAILABLE)
        if events:
            self._announce(events)
            return claim
        # A refusal changes nothing, so it need not wait for the disk.
        model, tools = ("", "") if row is None else (row.model, row.tools)
        for event in step_events("refused", model, tools, self._trace or NO_TRACE):
            self._audit.record(event)
        return _settled(row)

    def _announce(self, events: Sequence[Event]) -> None:
        for event in events:
            self._audit.announce(event)


def _held(call: Call, offer: Offer) -> HeldCall:
    keys = (one.evidence for one in call.repairs if one.code == "context_filled" and one.path == (one.evidence,))
    return HeldCall(call.id, call.name, call.arguments, offer.derived(_schema), tuple(keys))


def _find(transaction: Transaction, approval_id: str, owner: Owner) -> Row[Any] | None:
    return transaction.approval(approval_id, digest(owner)) if _ID.fullmatch(approval_id) else None


def _settled(row: Row[Any] | None) -> Claim:
    if row is None or row.state == PENDING:
        return Claim(Standing.REFUSED)
    if row.state == _CLAIMED:
        return Claim(Standing.UNKNOWN)
    return Claim(Standing(row.state), outcome=row.body.decode(errors="surrogatepass"))


def _read(row: Row[Any], owner: Owner) -> Approval | None:
    """The approval in `row`, unless it is not the one that its id stands for."""
    try:
        approval = msgspec.convert(json.loads(row.body), _Terms).approval(owner)
    except (ValueError, msgspec.ValidationError):
        return None
    return approval if (approval.id, approval.expires) == (row.id, row.expires) else None


def _is_as_asked(approval: Approval, toolset: Toolset, shown: str | None) -> bool:
    if shown is not None and not wording.shows(shown, approval.question):
        return False
    return all(
        (offer := toolset.by_name.get(call.name)) and offer.derived(_schema) == call.schema for call in approval.calls
    )


def _schema(offer: Offer) -> str:
    return digest(offer.tool.parameters)
