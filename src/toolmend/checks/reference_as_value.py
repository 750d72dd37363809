"""The call carries the words that point at a value, such as "that order" or "there", in the place of the value.

They are replaced only where the schema refuses them and they can mean one thing. Where they can mean several, the user
is asked.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Path, value_at
from toolmend.seen import WINDOW, Seen
from toolmend.seen.references.fields import ReferenceParameter, is_name, reference_parameters, verify_sources
from toolmend.seen.references.resolve import Candidates, Referent, resolve
from toolmend.seen.tables import is_cell
from toolmend.text.identifiers import is_identifier
from toolmend.text.pointers import Pointer, as_pointer
from toolmend.text.quoting import clip

_QUOTES = "\"'`“‘「『《"
_MARKUP = LazyPattern(r"[\[\]<>`*]")
_MOST_ITEMS, _MOST_LISTED, _LABEL_FIELDS, _LONGEST_FIELD = 20, 10, 3, 40


@check(Stage.RESOLVE, applies=lambda offer: offer.derived(reference_parameters), verify=verify_sources)
def reference_as_value(call: PendingCall, seen: Seen) -> list[Finding]:
    findings: list[Finding] = []
    for parameter in call.offer.derived(reference_parameters):
        sent = value_at(call.arguments, parameter.path)
        if type(sent) is str:
            if pointer := as_pointer(sent):
                findings += _findings(pointer, parameter, parameter.path, call, seen)
        elif type(sent) is list:
            for at, value in enumerate(sent[:_MOST_ITEMS]):
                if type(value) is str and (pointer := as_pointer(value)):
                    findings += _findings(pointer, parameter, (*parameter.path, at), call, seen)
    return findings


def _refers(pointer: Pointer, parameter: ReferenceParameter, seen: Seen) -> bool:
    """Whether the words are not themselves a value: "it" is also Italian, "second" a unit, and "That One" a song."""
    value, is_plain = pointer.words, not pointer.bare or pointer.kind == "place"
    fits = parameter.could_mean(pointer) or (parameter.is_id and not pointer.bare)
    if (
        parameter.describes(value)
        or not fits
        or not (is_plain or (parameter.identifies and seen.conversation.complete))
    ):
        return False
    texts = (one.text for one in seen.conversation.messages[-WINDOW:] if one.is_result or one.role == "user")
    return not any(quote + value in text for text in texts if value in text for quote in _QUOTES)


def _findings(
    pointer: Pointer, parameter: ReferenceParameter, path: Path, call: PendingCall, seen: Seen
) -> Iterator[Finding]:
    if not _refers(pointer, parameter, seen):
        return
    sent, is_place = value_at(call.arguments, path), pointer.kind == "place"
    found = resolve(pointer, parameter, seen) if seen.conversation.complete else Candidates()
    fitting = [one for one in found.referents if parameter.node.accepts(parameter.typed(one.value))]
    # Nobody travels from a place to the same place.
    fitting = [one for one in fitting if not (is_place and one.value in call.arguments.values())]
    options = tuple(parameter.typed(one.value) for one in fitting[:_MOST_LISTED])
    may_be_a_name = pointer.bare and not (is_place or parameter.is_id)
    if not options:
        # Without a candidate, only what cannot be a real name or code is worth a model call.
        if is_place or (not pointer.bare and (parameter.is_id or not pointer.noun)):
            yield Finding("reference_unresolved", Kind.DOUBT, path, before=sent)
    elif not found.sure or may_be_a_name or len(fitting) < len(found.referents):
        yield Finding("reference_unsure", Kind.DOUBT, path, before=sent, options=options)
    elif len(options) > 1:
        lines = [f"{number}. {_label(one)}" for number, one in enumerate(fitting[:_MOST_LISTED], 1)]
        listed = "\n".join(lines + ["…"] * (len(fitting) > len(lines)))
        yield Finding("reference_ambiguous", Kind.QUESTION, path, listed, sent, options=options)
    elif parameter.node.accepts(sent):
        yield fitting[0].contradiction(path, pointer.words, sent, options[0])
    else:
        yield Finding("reference_resolved", Kind.INFERRED, path, pointer.words, sent, options[0])


def _label(referent: Referent) -> str:
    """A row for a person to read: its value, then a few fields that tell it from the others, words first."""
    table, key = referent.column.table, referent.column.key
    row = table.rows[referent.row]
    others = [one for one in table.keys if one != key and is_cell(row.get(one)) and len(table.column[one]) > 1]
    others.sort(key=lambda one: (is_identifier(one), not is_name(one), not str(row[one])[0].isalpha()))
    fields = [_line(row[one] if type(row[one]) is str else f"{one} {row[one]}") for one in others[:_LABEL_FIELDS]]
    return f"{_line(row[key])} ({', '.join(fields)})" if fields else _line(row[key])


def _line(value: object) -> str:
    """One short printable line, since a result's text must not forge an entry of a list, or a link in it."""
    printable = "".join(one if one.isprintable() else " " for one in str(value)[: _LONGEST_FIELD * 5])
    return clip(" ".join(_MARKUP.sub(" ", printable).split()), _LONGEST_FIELD)
