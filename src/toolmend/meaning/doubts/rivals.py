"""Under `careful`, a write is not guessed at when another tool fits the request about as well."""

import re

from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import Json
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.scene import Scene
from toolmend.routing import Router
from toolmend.schema.toolset import Offer

_LEAST_CONFIDENCE = 0.28
"""Two tools that fit equally badly are no choice to put to a user."""

_ASKS = re.compile(r"(?i)[?？]|confirm|verify|please (?:provide|tell|let|choose)|确认|请提供|请选择|確認")


def rival_question(scene: Scene, arguments: Json, sources: Sources) -> Finding | None:
    # A reply with several calls answers a request with several parts, which fits several tools.
    alone = len(scene.proposals) == 1 and len(scene.toolset.offers) > 1
    if scene.offer.effect is Effect.READ or not alone or sources.working or not sources.whole or sources.agreed:
        return None
    if _is_answer(scene):
        return None
    route = Router(scene.toolset, scene.policy).route(scene.conversation.request)
    confidence = {one.name: one.confidence for one in route.ranked if one.name in route.options}
    own = confidence.pop(scene.offer.name, 0)
    for name, other in confidence.items():
        is_close = min(own, other) >= _LEAST_CONFIDENCE and abs(own - other) < scene.policy.routing.margin
        if is_close and route.question and _could_serve(scene.toolset.by_name[name], arguments):
            return Finding("tool_ambiguous", Kind.QUESTION, evidence=route.question, options=route.options)
    return None


def _could_serve(rival: Offer, arguments: Json) -> bool:
    """A tool that needs more than the user gave is a later step, and one that takes less is a poorer fit."""
    schema = rival.tool.parameters or {}
    needs, takes = schema.get("required"), schema.get("properties")
    return (
        len(needs if isinstance(needs, list) else ()) <= len(arguments) <= len(takes if isinstance(takes, dict) else ())
    )


def _is_answer(scene: Scene) -> bool:
    """Whether the user's latest message answers a question, be it toolmend's or the model's."""
    conversation = scene.conversation
    for message in reversed(conversation.messages[: conversation.turn_start]):
        if message.role == "user":
            break
        if message.is_correction:
            return True
        if message.role == "assistant" and _ASKS.search(message.text):
            return True
    return False
