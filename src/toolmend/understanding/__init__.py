"""From a sentence to a call, with no model and no I/O.

    understander             the chain: route, fill, review, ask
    draft                    a call as it is filled in, and which words it accounts for
    times, choices, placing  which value goes to which parameter
    leftovers                the words that nothing accounts for, and names among them
    orders                   whether a write was plainly ordered
    questions                what is left to ask

A parameter is filled only if the words leave one reading, and a call is complete only if no word is left over.
There is no listing the ways to state a condition, so the test is the other way round: what is known to be none.
"""

from toolmend.understanding.records import Entity, Question, Understanding
from toolmend.understanding.understander import Understander

__all__ = ["Entity", "Question", "Understander", "Understanding"]
