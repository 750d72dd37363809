"""What is left to ask the user."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT, Json, Path, show_path, value_at, with_values
from toolmend.languages import Language
from toolmend.schema.toolset import Offer
from toolmend.text.quoting import inline
from toolmend.understanding.draft import Draft
from toolmend.understanding.form import Form
from toolmend.understanding.records import Question
from toolmend.wording import understanding as wording
from toolmend.wording.findings import explain, question


def go_ahead(offer: Offer, arguments: Json, language: Language) -> Question:
    return Question(wording.go_ahead(offer.name, offer.description, arguments, language))


def _place(problem: Finding) -> Path:
    """The parameter that a problem is about: one bad item puts the whole list in question."""
    return problem.path[: next((at for at, step in enumerate(problem.path) if type(step) is int), None)]


def without(arguments: Any, problems: Sequence[Finding]) -> Json:
    if type(arguments) is not dict:
        return {}
    places = {place for one in problems if (place := _place(one)) and value_at(arguments, place) is not ABSENT}
    remaining: Json = with_values(arguments, dict.fromkeys(places, ABSENT))
    return remaining


def on_problems(problems: Sequence[Finding], offer: Offer, draft: Draft, language: Language) -> Iterator[Question]:
    options = {field.path: values for field, values in draft.open.items()}
    for problem in problems:
        place = _place(problem)
        if problem.code.startswith("context"):
            yield Question(language.wording.understanding.NOT_ALLOWED, show_path(place))
        elif problem.kind is Kind.QUESTION:
            yield Question(question([problem], language), show_path(place), problem.options)
        elif not place:
            yield Question(language.wording.understanding.REFUSED.format(reason=explain(problem, language)))
        elif problem.code != "key_undeclared":
            node = offer.schema.at(place)
            choices = options.get(place) or node.enum or node.items.enum or problem.options
            yield Question(
                wording.ask_for(show_path(place), node.description, choices, language), show_path(place), choices
            )
        else:
            yield Question(language.wording.understanding.UNSUPPORTED.format(name=inline(show_path(place))))


def on_loose_ends(form: Form, draft: Draft, arguments: Json, language: Language) -> Iterator[Question]:
    """A condition that was said but not placed must not just vanish from a call that looks complete."""
    for field, values in draft.open.items():
        if value_at(arguments, field.path) is ABSENT:
            yield Question(wording.ask_for(field.name, field.node.description, values, language), field.name, values)
    for words, possible in form.leftovers(draft):
        fields = [one for one in possible if value_at(arguments, one.path) is ABSENT]
        if fields and not any(field.required for field in fields):
            yield Question(
                language.wording.understanding.WHAT_FOR.format(words=inline(words)),
                options=tuple(one.name for one in fields),
            )
    for entity in () if any(field.required for field in draft.vacant) else form.rivals(draft):
        yield Question(language.wording.understanding.WHAT_FOR.format(words=inline(entity.text)))


def each_once(questions: Iterable[Question]) -> tuple[Question, ...]:
    first: dict[str, Question] = {}
    for one in questions:
        first.setdefault(one.parameter or one.text, one)
    return tuple(first.values())
