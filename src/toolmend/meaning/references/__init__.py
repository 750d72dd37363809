"""References held against earlier results and arguments: words that were left in, and the wrong row.

    results, tables, history   the values that the conversation has shown
    phrases, cues, slots       the words that point, and the parameters that they can stand in
    ordinals, focus, resolve   which value a phrase means
    words, rows                the findings
    ahead                      the same, for the note beside a user's message

An inferred repair runs unasked on a read, so it needs one candidate and nothing in the conversation that could
mean another. Short of that, a finding is a doubt that gives the model the candidates.
"""

from toolmend.core.finding import Finding
from toolmend.core.policy import Policy
from toolmend.core.values import Json, value_at
from toolmend.meaning.references.phrases import LONGEST_PHRASE, OPENING, ordinal_in
from toolmend.meaning.references.rows import wrong_row
from toolmend.meaning.references.slots import slots_of
from toolmend.meaning.references.words import left_in
from toolmend.meaning.scene import Check, Scene
from toolmend.schema.toolset import Offer

_MOST_ITEMS = 20


def plan(offer: Offer, policy: Policy) -> Check | None:
    slots = slots_of(offer)
    places = [(slot, str(slot.path[0]), len(slot.path) > 1) for slot in slots]
    identifying = [slot for slot in slots if slot.identifies]

    def check(scene: Scene, arguments: Json) -> list[Finding]:
        findings = []
        for slot, name, nested in places:
            value = value_at(arguments, slot.path) if nested else arguments.get(name)
            if type(value) is str:
                if len(value) <= LONGEST_PHRASE and OPENING.match(value):
                    findings += left_in(scene, arguments, slot, slot.path, value)
            elif type(value) is list:
                for at, item in enumerate(value[:_MOST_ITEMS]):
                    if type(item) is str and len(item) <= LONGEST_PHRASE and OPENING.match(item):
                        findings += left_in(scene, arguments, slot, (*slot.path, at), item)
        may_follow_a_list = identifying and len(scene.conversation.messages) > 2
        if may_follow_a_list and not findings and (said := ordinal_in(scene.conversation.request)):
            for slot in identifying:
                findings += wrong_row(scene, arguments, slot, said)
        return findings

    return check if slots else None
