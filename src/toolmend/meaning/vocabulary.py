from toolmend.core.policy import Policy
from toolmend.meaning.scene import Check
from toolmend.schema.toolset import Offer


def plan(offer: Offer, policy: Policy) -> Check | None:
    return None
