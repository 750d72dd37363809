"""What is left to ask the user."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT, Json, Path, show_path, value_at, with_values
from toolmend.languages import Language
from toolmend.routing.actions import Action, ToolPurpose, asked_for
from toolmend.schema.parameters import Parameter, parameter_at
from toolmend.schema.toolset import Toolset
from toolmend.seen.choices import Choices
from toolmend.text.clauses import Span
from toolmend.text.quoting import inline
from toolmend.text.words import stems_of, terms_of
from toolmend.understanding.draft import Draft
from toolmend.understanding.leftovers import Leftovers
from toolmend.understanding.orders import is_plain_order
from toolmend.understanding.records import Question
from toolmend.wording import understanding as wording
from toolmend.wording.findings import explain, question


def _place(problem: Finding) -> Path:
    """The parameter that a problem is about: one bad item puts the whole list in question."""
    return problem.path[: next((at for at, step in enumerate(problem.path) if type(step) is int), None)]


def without(arguments: Any, problems: Sequence[Finding]) -> Json:
    if type(arguments) is not dict:
        return {}
    places = {place for one in problems if (place := _place(one)) and value_at(arguments, place) is not ABSENT}
    remaining: Json = with_values(arguments, dict.fromkeys(places, ABSENT))
    return remaining


def on_problems(problems: Sequence[Finding], draft: Draft, language: Language) -> Iterator[Question]:
    options: dict[Path, tuple[Any, ...]] = {slot.parameter.path: values for slot, values in draft.open.items()}
    for problem in problems:
        place = _place(problem)
        if problem.code.startswith("context"):
            yield Question(language.wording.understanding.NOT_ALLOWED, show_path(place))
        elif problem.kind is Kind.QUESTION:
            yield Question(question([problem], language), show_path(place), problem.options)
        elif not place:
            yield Question(language.wording.understanding.REFUSED.format(reason=explain(problem, language)))
        elif problem.code != "key_undeclared":
            parameter = parameter_at(draft.offer, place)
            yield _ask_for(parameter, options.get(place) or parameter.item.enum or problem.options, language)
        else:
            yield Question(language.wording.understanding.UNSUPPORTED.format(name=inline(show_path(place))))


def on_loose_ends(
    draft: Draft, arguments: Json, toolset: Toolset, language: Language, *, is_settled: bool
) -> Iterator[Question]:
    """A condition that was said but not placed must not just vanish from a call that looks complete."""
    for slot, values in draft.open.items():
        if value_at(arguments, slot.parameter.path) is ABSENT:
            yield _ask_for(slot.parameter, values, language)
    if not draft.purpose.is_read:
        if not is_plain_order(draft, is_settled=is_settled):
            labelled = {_label(one.parameter, language): value for one, value in draft.filled.items()}
            yield Question(wording.go_ahead(draft.offer.name, draft.offer.description, labelled, language))
        return
    # While something required is missing, the words that are left over were probably meant for that.
    is_whole = all(
        value_at(arguments, one.parameter.path) is not ABSENT for one in draft.slots if one.parameter.required
    )
    if (
        is_whole
        and (leftovers := Leftovers(draft).spans)
        and not _is_a_lookup(draft, leftovers, toolset, is_settled=is_settled)
    ):
        yield Question(wording.left_out([draft.text[start:end] for start, end in _joined(leftovers)], language))


def _is_a_lookup(draft: Draft, leftovers: Sequence[Span], toolset: Toolset, *, is_settled: bool) -> bool:
    """Whether it asks about one record, which only this tool shows. Other words then narrow nothing."""
    if (
        not any(one.is_id for one in draft.filled)
        or draft.vacant
        or draft.unused("code", "number", "time", "quoted", "name")
    ):
        return False
    if is_settled or asked_for(draft.text) != {Action.LOOK}:
        return is_settled
    rivals = [one for one in toolset.offers if one is not draft.offer]
    if any(
        one.is_read and one.required_ids == draft.purpose.required_ids
        for one in (rival.derived(ToolPurpose) for rival in rivals)
    ):
        return False
    # "The snapshots of srv-9" asks about another tool's things.
    things = {stem for one in rivals for stem in stems_of(one.tool.name)[1:]}
    return all(things.isdisjoint(terms_of(draft.text[start:end])) for start, end in leftovers)


def _joined(spans: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in spans:
        joined.append((joined.pop()[0] if joined and start - joined[-1][1] <= 1 else start, end))
    return joined


def _ask_for(parameter: Parameter, options: tuple[Any, ...], language: Language) -> Question:
    meanings = parameter.derived(Choices).meanings.items() if parameter.item.enum else ()
    own_words = {str(meant[0]): word for word, meant in meanings if len(meant) == 1 and language.word.search(word)}
    shown = [own_words.get(str(one), str(one)) for one in options]
    text = wording.ask_for(
        show_path(parameter.path), wording.label(parameter.node.description, language), shown, language
    )
    return Question(text, show_path(parameter.path), options)


def _label(parameter: Parameter, language: Language) -> str:
    return wording.label(parameter.node.description, language) or show_path(parameter.path)


def each_once(questions: Iterable[Question]) -> tuple[Question, ...]:
    first: dict[str, Question] = {}
    for one in questions:
        first.setdefault(one.parameter or one.text, one)
    return tuple(first.values())
