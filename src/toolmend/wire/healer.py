"""Healing a history, one exchange at a time: the calls that the model made in a row, and what came after them."""

import hashlib
import json
import re
from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import msgspec

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.reading import decoded
from toolmend.schema.naming import legal_name
from toolmend.wire.base import Wire
from toolmend.wire.history_shape import Demands
from toolmend.wording.history import EARLIER_CALL, NO_BEGINNING, NO_RESULT, UNREADABLE

_skim = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Healer:
    """For one request."""

    def __init__(self, wire: Wire, body: Json, demands: Demands, names: Mapping[str, str]) -> None:
        self._wire, self._shape, self._body, self._demands, self._names = wire, wire.shape, body, demands, names
        self._is_name, self._is_id = wire.legal_name.fullmatch, demands.ids.fullmatch
        self._is_partial = wire.shape.is_partial(body)
        self._taken: set[str] = set()
        self._renamed: Counter[str] = Counter()
        self._mends = 0
        self.codes: dict[str, None] = {}

    def history(self, items: list[Json]) -> list[Json]:
        needs_pairing = self._demands.needs_pairs and (self._shape.calls(items) or self._shape.results(items))
        history = self._paired(items) if needs_pairing else items
        for code, quirk in self._demands.quirks:
            if (changed := quirk(history, self._body)) != history:
                history = changed
                self._note(code)
        return history

    def _paired(self, items: list[Json]) -> list[Json]:
        history: list[Json] = []
        said: list[Json] = []
        for is_model, group in groupby(items, self._shape.is_model):
            if is_model:
                said = list(group)
            else:
                history += self._exchange(said, list(group), opens=not history)
                said = []
        return history + (said if self._shape.is_paused(self._body) else self._exchange(said, [], opens=not history))

    def _exchange(self, said: list[Json], after: list[Json], *, opens: bool) -> list[Json]:
        calls, results = self._shape.calls(said), self._shape.results(after)
        if not (calls or results):
            return said + after
        if not self._demands.unique_ids:
            self._taken.clear()
        if self._shape.in_place(said, after, results) and self._is_plainly_sound(calls, results):
            return said + after
        before = self._mends
        mended = self._mend(_copy(said), _copy(after), opens)
        return said + after if self._mends == before else mended

    def _is_plainly_sound(self, calls: list[Json], results: list[Json]) -> bool:
        """The common case, with results in the order of their calls. It copies nothing, and takes the ids."""
        if len(calls) != len(results):
            return False
        shape, ids = self._shape, set()
        for call, result in zip(calls, results, strict=True):
            function, answer, call_id = shape.function(call), shape.answer(result), call.get(shape.call_id) or ""
            name = function.get("name")
            if not (
                type(name) is type(call_id) is str
                and (answer.get(shape.result_id) or "") == call_id
                and answer.get("name", name) == name
                and name not in self._names
                and call_id not in ids
                and call_id not in self._taken
                and self._is_name(name)
                and self._is_id(call_id)
                and self._has_object(call, function)
                and type(answer.get("response", call)) is dict
            ):
                return False
            if call_id:
                ids.add(call_id)
        self._taken |= ids
        return True

    def _mend(self, said: list[Json], after: list[Json], opens: bool) -> list[Json]:
        shape = self._shape
        calls, results = shape.calls(said), shape.results(after)
        found, orphans = self._pair(calls, results)
        answers = []
        for call, result in zip(calls, found, strict=True):
            self._mend_call(call, None if result is None else shape.answer(result))
            if result is None:
                self._note("history_unanswered")
            answers.append(result or self._wire.failure_of(call, NO_RESULT))
        if calls and not shape.in_place(said, after, results):
            self._note("history_order")
        moved = {id(result) for result in answers}
        rest = [left for item in after for left in shape.without(item, moved)]
        if orphans and not self._is_partial:
            rest = self._adopt(orphans, rest, opens and not said)
        return shape.joined(said, answers, rest)

    def _pair(self, calls: list[Json], results: list[Json]) -> tuple[list[Json | None], list[Json]]:
        """The result of each call, and the results that have none. Those with equal ids pair up in order."""
        shape = self._shape
        found: list[Json | None] = [None] * len(calls)
        waiting: defaultdict[object, deque[int]] = defaultdict(deque)
        for at, call in enumerate(calls):
            call_id, name = call.get(shape.call_id) or "", shape.function(call).get("name")
            for key in ((call_id, name), call_id, (None, name), (None, None, _unseparated(name))):
                waiting[key].append(at)

        ids = {call.get(shape.call_id) for call in calls}

        def place(result: Json, *keys: object) -> bool:
            for queue in (waiting[key] for key in keys):
                while queue:
                    if found[at := queue.popleft()] is None:
                        found[at] = result
                        return True
            return False

        def is_placed(result: Json, by_id: bool) -> bool:
            answer = shape.answer(result)
            call_id, name = answer.get(shape.result_id) or "", answer.get("name")
            if by_id:
                return bool(call_id) and place(result, (call_id, name), call_id)
            # A result with an id belongs to no call that has another.
            if call_id:
                return call_id not in ids and place(result, ("", name))
            return place(result, (None, name)) or (not shape.pairs_by_name and place(result, ""))

        def is_respelled(result: Json) -> bool:
            """Semantic Kernel sends Gemini the call as `orders-find` and its result as `orders__find`."""
            answer = shape.answer(result)
            return not answer.get(shape.result_id) and place(result, (None, None, _unseparated(answer.get("name"))))

        unplaced = [result for result in results if not is_placed(result, by_id=True)]
        unplaced = [result for result in unplaced if not is_placed(result, by_id=False)]
        return found, [result for result in unplaced if not is_respelled(result)]

    def _mend_call(self, call: Json, answer: Json | None) -> None:
        shape, function = self._shape, self._shape.function(call)
        name = str(function.get("name") or "")
        name = self._names.get(name) or (name if self._is_name(name) else legal_name(name))
        self._set(function, "name", name, "history_name")
        if not self._has_object(call, function):
            arguments = as_object(function.get(shape.arguments))
            spelled = json.dumps(arguments, ensure_ascii=False) if shape.arguments_are_text else arguments
            self._set(function, shape.arguments, spelled, "history_arguments")
        call_id = call.get(shape.call_id) or ""
        if not (type(call_id) is str and self._is_id(call_id)) or call_id in self._taken:
            self._set(call, shape.call_id, call_id := self._new_id(str(call_id)), "history_id")
        if call_id:
            self._taken.add(call_id)
        if answer is not None:
            self._mend_answer(answer, call_id, name)

    def _mend_answer(self, answer: Json, call_id: str, name: str) -> None:
        shape = self._shape
        if call_id and (answer.get(shape.result_id) or not shape.pairs_by_name):
            self._set(answer, shape.result_id, call_id, "history_id")
        if shape.pairs_by_name:
            self._set(answer, "name", name, "history_name")
            if not isinstance(body := answer.get("response", {}), dict):
                self._set(answer, "response", {"output": body}, "history_result")
        elif (own := answer.get("name")) and (own in self._names or not self._is_name(own)):
            self._set(answer, "name", name, "history_name")

    def _adopt(self, orphans: list[Json], rest: list[Json], opens: bool) -> list[Json]:
        """Each orphan gets a call, so that it stays a tool's words. The call is to no real tool."""
        shape, identities = self._shape, {id(orphan) for orphan in orphans}
        self._note("history_orphan")
        adopted: list[Json] = []
        for item in rest:
            for orphan in shape.results([item]):
                if opens and all(earlier.get("role") in ("system", "developer") for earlier in adopted):
                    adopted.append(self._wire.said("user", NO_BEGINNING))
                answer, opens = shape.answer(orphan), False
                known = {"id": answer.get(shape.result_id), "name": answer.get("name")}
                call_id = self._new_id(str(known["id"]))
                self._taken.add(call_id)
                answer.update({shape.result_id: call_id} | ({"name": EARLIER_CALL} if "name" in answer else {}))
                self._mend_answer(answer, call_id, EARLIER_CALL)
                if answer.get("type") == "custom_tool_call_output":
                    answer["type"] = "function_call_output"
                stand_in = SentCall(call_id, EARLIER_CALL, {key: value for key, value in known.items() if value})
                adopted += shape.joined([self._wire.item_for(stand_in)], [orphan], [])
            adopted += shape.without(item, identities)
        return adopted

    def _has_object(self, call: Json, function: Json) -> bool:
        shape = self._shape
        arguments = function.get(shape.arguments)
        if type(arguments) is str and shape.arguments_are_text:
            try:
                _skim(arguments)
            except (ValueError, RecursionError):
                return False
            return True
        if arguments is None:
            # Gemini leaves out empty arguments, and a custom tool takes free text under another key.
            return shape.pairs_by_name or str(call.get("type")).startswith("custom")
        return type(arguments) is dict and (self._demands.takes_objects or not shape.arguments_are_text)

    def _new_id(self, old: str) -> str:
        """Nine letters and digits fit every provider's pattern."""
        while True:
            self._renamed[old] += 1
            new = hashlib.sha256(f"{self._renamed[old]} {old!a}".encode()).hexdigest()[:9]
            if new not in self._taken:
                return new

    def _set(self, holder: Json, key: str, value: Any, code: str) -> None:
        if holder.get(key) != value:
            holder[key] = value
            self._note(code)

    def _note(self, code: str) -> None:
        self.codes[code] = None
        self._mends += 1


def _unseparated(name: Any) -> str:
    return re.sub(r"[-_.]+", " ", str(name))


def as_object(arguments: Any) -> Json:
    if arguments is None or (isinstance(arguments, str) and not arguments.strip()):
        return {}
    value = decoded(arguments)
    return value if isinstance(value, dict) else {UNREADABLE: arguments}


def _copy(value: Any) -> Any:
    """Unlike `deepcopy`, it makes two objects of one that is listed twice."""
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value
