"""One policy serves every front. It comes from the operator, never from a request."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal
from zoneinfo import ZoneInfo

from msgspec import field

from toolmend.core.errors import DefinitionError
from toolmend.core.language import Language
from toolmend.core.policy.approvals import ApprovalPolicy
from toolmend.core.policy.audit import AuditPolicy
from toolmend.core.policy.loop import LoopPolicy
from toolmend.core.policy.proxy import ProxyPolicy
from toolmend.core.policy.routing import RoutingPolicy
from toolmend.core.policy.section import Section, Table
from toolmend.core.policy.tools import Effect, Naming, Rule, ToolPolicy

__all__ = ["Effect", "Naming", "Policy", "Rule", "ToolPolicy", "checked_policy"]


class Policy(Section, frozen=True):
    mode: Literal["enforce", "shadow"] = "enforce"
    """`shadow` records all findings and changes nothing."""
    caution: Literal["standard", "careful"] = "standard"
    """`careful` adds doubts, at the price of more second model calls."""
    language: Language | None = None
    """Of corrections and questions. None follows the user."""
    timezone: str | None = None
    """The users' IANA time zone."""
    week_start: Literal["monday", "saturday", "sunday"] = "monday"
    store: str | None = None
    """A `sqlite:///` or `postgresql://` URL for approvals and audit. None keeps them in memory."""
    naming: Naming = Naming()
    tools: Mapping[str, ToolPolicy] = field(default_factory=dict)
    loop: LoopPolicy = LoopPolicy()
    approvals: ApprovalPolicy = ApprovalPolicy()
    audit: AuditPolicy = AuditPolicy()
    routing: RoutingPolicy = RoutingPolicy()
    proxy: ProxyPolicy = ProxyPolicy()

    if TYPE_CHECKING:  # A section may be given as a table, which `Section` converts.

        def __init__(
            self,
            *,
            mode: Literal["enforce", "shadow"] = ...,
            caution: Literal["standard", "careful"] = ...,
            language: Language | None = ...,
            timezone: str | None = ...,
            week_start: Literal["monday", "saturday", "sunday"] = ...,
            store: str | None = ...,
            naming: Naming | Table = ...,
            tools: Mapping[str, ToolPolicy | Table] = ...,
            loop: LoopPolicy | Table = ...,
            approvals: ApprovalPolicy | Table = ...,
            audit: AuditPolicy | Table = ...,
            routing: RoutingPolicy | Table = ...,
            proxy: ProxyPolicy | Table = ...,
        ) -> None: ...

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.timezone is not None:
            try:
                ZoneInfo(self.timezone)
            except (LookupError, ValueError, OSError):
                raise DefinitionError(f"timezone: {self.timezone!r} is not an IANA zone like 'Asia/Shanghai'") from None


_DEFAULT = Policy()


def checked_policy(given: object) -> Policy:
    """The policy that a caller passed, or the default for None."""
    if given is None:
        return _DEFAULT
    if not isinstance(given, Policy):
        raise DefinitionError(
            f"policy must be a Policy, not {type(given).__name__}: use load_policy(path) or Policy(**settings)"
        )
    return given
