"""How tools are ranked and shortlisted."""

from typing import Annotated

from msgspec import Meta

from toolmend.core.policy.section import Section

_Share = Annotated[float, Meta(ge=0, le=1)]
_Count = Annotated[int, Meta(ge=1)]


class RoutingPolicy(Section, frozen=True):
    margin: _Share = 0.15
    """The user is asked when the two best tools are closer than this."""
    pick_above: _Share = 0.67
    """The user is asked when the best tool's confidence is lower."""
    none_below: _Share = 0.45
    """No tool fits when the confidences of all of them add up to less."""
    embeddings: str | None = None
    """A model's name on the Hugging Face hub, its folder, or `default`. None routes by words alone."""
    shortlist: bool | None = None
    """Whether a large catalogue is advertised in part. None means that only an Agent does so."""
    shortlist_above: _Count = 64
    """Tools in the largest catalogue that is advertised whole."""
    shortlist_size: _Count = 16
    """The most tools that one message or search adds."""
    max_tools: Annotated[int, Meta(ge=2)] = 128
    """The most tools on a shortlist. A provider's own limit wins where it is lower."""
    always: tuple[str, ...] = ()
    """Tools that are on every shortlist."""
