"""From a sentence to a call, with no model and no I/O.

    entities, units            the values that a message spells out
    fields, form, draft        a tool's parameters, and a call as it is filled in
    days, choices, matching    which value goes where
    surroundings, converting   by the words around it, and as what
    understander, questions    the chain: route, fill, review, ask

A parameter is filled only if the words leave one reading. Everything else becomes a question.
"""

from toolmend.understanding.records import Entity, Question, Understanding
from toolmend.understanding.understander import Understander

__all__ = ["Entity", "Question", "Understander", "Understanding"]
