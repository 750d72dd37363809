"""Calls that are valid but suspect.

    slots, sources, text, language   what each parameter is for, and where a value could have come from
    glance, examine                  the quick look, and the close one
    origins, quantities, residue,    signs in a value
      placeholders, oddities
    fit, omissions                   signs in how the call answers the request
    signs, weights                   which signs add up to a doubt
    repeats, rivals                  the same call again, and a tool that fits as well

Under `standard` a glance clears the values that are plainly in the request, and only the others are examined. Under
`careful` every call is. A sign abstains where it cannot see: behind an image, across languages, in a cut history.
"""

from toolmend.core.finding import Finding
from toolmend.core.policy import Effect, Policy
from toolmend.core.values import Json
from toolmend.meaning.doubts.glance import glance_for
from toolmend.meaning.doubts.repeats import REPEATS, is_duplicated, is_repeated
from toolmend.meaning.doubts.signs import Sign
from toolmend.meaning.doubts.slots import Slot, Value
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
        if (found := repeats(scene, arguments)) or not suspects:
            return found
        # The close look brings word lists and patterns that a plainly sound call never needs.
        from toolmend.meaning.doubts.examine import standard_doubts

        return standard_doubts(scene, arguments, root, suspects)

    def careful(scene: Scene, arguments: Json) -> list[Finding]:
        from toolmend.meaning.doubts.examine import careful_doubts

        return repeats(scene, arguments) or careful_doubts(scene, arguments, root)

    return careful if policy.caution == "careful" else standard


def _never(value: object, said: str) -> bool:
    return False
