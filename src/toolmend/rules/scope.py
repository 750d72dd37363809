"""What an expression can see: one call's arguments, the records, earlier calls and the context."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from toolmend.core.call import Verdict
from toolmend.core.memo import lazy
from toolmend.core.policy import Effect
from toolmend.core.values import ABSENT, Json, Path, leaves, value_at
from toolmend.rules.context import HIDDEN, from_context, supplied_paths
from toolmend.rules.operands import equal, is_number, moment, number, truth
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.calls import PastCall, running_calls
from toolmend.seen.records import Record, is_called, key_of
from toolmend.seen.results import value_in
from toolmend.text.quoting import inline

MAX_STEPS = 300_000
"""Values that the expressions for one reply may touch. A long text counts once for each hundred characters."""


class Unseen(Exception):
    """No result has shown a record, or one of its fields."""

    def __init__(self, what: str, paths: Sequence[str], *, is_field: bool = False) -> None:
        super().__init__("a field is missing" if is_field else "a record is missing")
        self.what, self.paths, self.is_field = what, paths, is_field


class _Budget:
    def __init__(self, seen: Seen) -> None:
        self.left = MAX_STEPS


class Deed(NamedTuple):
    """An earlier call that has acted, or may yet."""

    offer: Offer
    arguments: Json
    past: PastCall | None = None
    """None while it has no answer."""

    @property
    def result(self) -> Any:
        return value_in(self.past.result) if self.past and self.past.ran else None

    @property
    def succeeded(self) -> bool:
        return self.past is not None and self.past.succeeded


def _deeds(seen: Seen) -> list[Deed]:
    answered = [Deed(one.called, one.arguments, one) for one in seen.attempts if one.may_have_acted]
    return answered + [Deed(one.called, one.arguments) for one in running_calls(seen.conversation, seen.toolset)]


class Fields(Mapping[str, Any]):
    """An object as an expression sees it. simpleeval would search a dict through at every step."""

    def __init__(self, data: Json, scope: "Scope") -> None:
        self.data, self._scope = data, scope

    def __getitem__(self, key: str) -> Any:
        return self._scope.read(self.data[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def lacks(self, field: str) -> Exception:
        return KeyError(field)


class _RecordFields(Fields):
    def __init__(self, record: Record, scope: "Scope", kind: str, paths: Sequence[str]) -> None:
        super().__init__(record.fields, scope)
        self._record, self._kind, self._paths = record, kind, paths

    def __getitem__(self, key: str) -> Any:
        if type(value := super().__getitem__(key)) is not str or is_number(number(value)):
            # A figure that has stayed the same shows no write since, and neither may a read that ran beside one.
            call = self._first_shown_by(key)
            at = call.at if call.called.effect is Effect.READ else call.answered_at
            self._scope.figures_seen_at = max(self._scope.figures_seen_at, at)
        return truth(value)

    def _first_shown_by(self, key: str) -> PastCall:
        """The call since which a field has had its present figures."""
        now = self.data[key]
        values = ((call, shown[key]) for call, shown in self._record.sightings if key in shown)
        runs = groupby(values, key=lambda one: one[1] == now or self._figures(one[1]) == self._figures(now))
        return [next(run)[0] for is_present, run in runs if is_present][-1]

    def _figures(self, value: Any) -> dict[Path, Any]:
        """One tool's "399.00" is another's 399, and a new status beside a sum shows no write to that."""
        found = {path: number(one) for path, one in leaves(value)}
        self._scope.spend(len(found))
        return {path: one for path, one in found.items() if is_number(one)}

    def lacks(self, field: str) -> Exception:
        """Another of the record's tools may show the field."""
        return Unseen(f"{self._kind}.{field}", self._paths, is_field=True)


class Scope:
    """Its public methods are what a compiled expression calls."""

    def __init__(self, offer: Offer, arguments: Json, seen: Seen) -> None:
        self.offer, self.arguments, self.seen = offer, arguments, seen
        self.figures_seen_at = -1
        """The index of the latest message that the figures which were read from records can reflect."""
        self._budget = seen.derived(_Budget)

    @lazy
    def hidden(self) -> list[Path]:
        """The arguments that come from the context, and are never shown."""
        return supplied_paths(self.offer, self.arguments, self.seen.context)

    @lazy
    def earlier(self) -> list[Deed]:
        """In order. Those earlier in the same reply count, unless they are being sent back."""
        tools = self.seen.toolset.by_name
        going = [one for one in self.seen.decided if one.verdict in (Verdict.RUN, Verdict.CONFIRM)]
        return self.seen.derived(_deeds) + [
            Deed(tools[one.name], one.arguments) for one in going if one.name in tools and type(one.arguments) is dict
        ]

    def argument(self, path: Path, reader: Callable[[Any], Any] | None) -> Any:
        value = value_at(self.arguments, path)
        return None if value is ABSENT else self.read(reader(value) if reader else value)

    def read(self, value: Any) -> Any:
        kind = type(value)
        self.spend(len(value) // 100 if kind is str else len(value) if kind in (dict, Fields, _RecordFields) else 0)
        if kind is list:
            return [*map(self.read, value)]
        return Fields(value, self) if kind is dict else value

    def field(self, owner: Any, name: str, is_optional: bool) -> Any:
        if isinstance(owner, Mapping):
            if name in getattr(owner, "data", owner):
                return owner[name]
            if not is_optional:
                raise owner.lacks(name) if isinstance(owner, Fields) else KeyError(name)
        elif owner is not None or not is_optional:
            if name.startswith("_") or callable(value := getattr(moment(owner), name)):
                raise AttributeError(name)
            return value
        return None

    def context(self, key: str, is_optional: bool) -> Any:
        """A key that is None is missing: nobody being signed in must not match a record that has no owner."""
        if self.seen.context.get(key) is not None:
            return self.read(from_context(self.seen.context, key))
        if not is_optional:
            raise LookupError(f"the context has no {key!r}")
        return None

    def now(self) -> datetime:
        if self.seen.now is None:
            raise LookupError("the review was given no `now`")
        return self.seen.now.instant

    def record(self, kind: str, paths: Sequence[str], *key: Any) -> Fields:
        found = self.seen.records.find(paths, key_of(key))
        if found is None:
            raise Unseen(f"{kind}({', '.join(map(self._shown, key))})", paths)
        self.spend(len(found.fields) + len(found.sightings))
        return _RecordFields(found, self, kind, paths)

    def calls(self, tool: str, /, **arguments: Any) -> list[Any]:
        return [self.read(one.arguments | {"result": one.result}) for one in self._matching(tool, arguments)]

    def results(self, tool: str, /, **arguments: Any) -> list[Any]:
        return [self.read(one.result) for one in self._matching(tool, arguments) if one.succeeded]

    def succeeded(self, tool: str, /, **arguments: Any) -> bool:
        return any(one.succeeded for one in self._matching(tool, arguments))

    def spend(self, steps: int) -> None:
        self._budget.left -= 1 + steps
        if self._budget.left < 0:
            raise OverflowError(f"more than {MAX_STEPS} steps")

    def _matching(self, tool: str, arguments: Json) -> Iterator[Deed]:
        self.spend(len(self.earlier))
        called = {offer for offer in {one.offer for one in self.earlier} if is_called(offer, tool)}
        for one in self.earlier:
            if one.offer in called and all(equal(self.read(one.arguments.get(k)), v) for k, v in arguments.items()):
                yield one

    def _shown(self, key: Any) -> str:
        return inline(key) if str(key) in self._visible else HIDDEN

    @lazy
    def _visible(self) -> set[str]:
        found = leaves(self.arguments)
        return {str(value) for path, value in found if not any(path[: len(one)] == one for one in self.hidden)}
