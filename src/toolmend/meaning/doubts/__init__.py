"""Calls that are valid but suspect.

Under `standard` a glance clears the values that are plainly in the request, and only the others are examined. Under
`careful` every call is. A sign abstains where it cannot see: behind an image, across languages, in a cut history.
"""

from toolmend.core.finding import Finding
from toolmend.core.policy import Effect, Policy
from toolmend.core.values import Json
from toolmend.meaning.doubts.examine import all_signs, doubts_from, standard_doubts
from toolmend.meaning.doubts.glance import glance_for
from toolmend.meaning.doubts.repeats import REPEATS, is_duplicated, is_repeated
from toolmend.meaning.doubts.rivals import rival_question
from toolmend.meaning.doubts.signs import Sign
from toolmend.meaning.doubts.slots import Slot, Value
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.scene import Check, Scene
from toolmend.schema.toolset import Offer


def plan(offer: Offer, policy: Policy) -> Check:
    root = Slot(offer.tool.name, offer.schema.root)
    glances = {key: glance_for(root.child(key)) for key in root.node.properties}
    writes = offer.effect is not Effect.READ

    def repeats(scene: Scene, arguments: Json) -> list[Finding]:
        messages = scene.conversation.messages
        if len(messages) >= 2 * REPEATS and messages[-1].role != "user" and is_repeated(scene, arguments):
            return [Sign("call_repeated").as_doubt()]
        if writes and len(scene.proposals) > 1 and is_duplicated(scene, arguments):
            return [Sign("call_duplicated").as_doubt()]
        return []

    def standard(scene: Scene, arguments: Json) -> list[Finding]:
        said = scene.conversation.request
        suspects: list[Value] = []
        for key, value in arguments.items():
            if (glance := glances.get(key, _never)) and not glance(value, said):
                suspects.append(((key,), root.child(key), value))
        return repeats(scene, arguments) or (standard_doubts(scene, arguments, root, suspects) if suspects else [])

    def careful(scene: Scene, arguments: Json) -> list[Finding]:
        sources = Sources(scene)
        if question := rival_question(scene, arguments, sources):
            return [question]
        return repeats(scene, arguments) or doubts_from(all_signs(scene, arguments, root, sources), "careful")

    return careful if policy.caution == "careful" else standard


def _never(value: object, said: str) -> bool:
    return False
