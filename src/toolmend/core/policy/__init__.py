"""One policy serves every front. It comes from the operator, never from a request."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, Literal
from zoneinfo import ZoneInfo

from msgspec import field

from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Kind
from toolmend.core.policy.approvals import ApprovalPolicy
from toolmend.core.policy.audit import AuditPolicy
from toolmend.core.policy.loop import LoopPolicy
from toolmend.core.policy.opinion import OpinionPolicy
from toolmend.core.policy.proxy import ProxyPolicy
from toolmend.core.policy.routing import RoutingPolicy
from toolmend.core.policy.section import Section, Table
from toolmend.core.policy.tools import Effect, Handling, Naming, Rule, ToolPolicy
from toolmend.languages import ENGLISH, LANGUAGES, Language

__all__ = ["Effect", "Handling", "Naming", "Policy", "Rule", "ToolPolicy", "checked_policy"]


class Policy(Section, frozen=True):
    mode: Literal["enforce", "shadow"] = "enforce"
    """`shadow` records all findings and changes nothing."""
    caution: Literal["standard", "careful"] = "standard"
    """`careful` adds doubts, at the price of more second model calls."""
    language: str | None = None
    """Of corrections and questions. None follows the user."""
    timezone: str | None = None
    """The users' IANA time zone."""
    week_start: Literal["monday", "saturday", "sunday"] = "monday"
    store: str | None = None
    """A `sqlite:///` or `postgresql://` URL for approvals and audit. None keeps them in memory."""
    prompted_calls: bool = False
    """Whether the model is prompted to write its calls as plain text, so that bare JSON or Python is meant as one."""
    checks: Sequence[Any] = ()
    """The application's own checks: functions, or import paths such as `shop.guards:refund_is_due`."""
    records: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each kind of record that rules look up, the fields of results that identify one."""
    findings: Mapping[str, Handling] = field(default_factory=dict)
    """By a finding's code or kind. A fault is always enforced."""
    naming: Naming = Naming()
    tools: Mapping[str, ToolPolicy] = field(default_factory=dict)
    loop: LoopPolicy = LoopPolicy()
    approvals: ApprovalPolicy = ApprovalPolicy()
    audit: AuditPolicy = AuditPolicy()
    routing: RoutingPolicy = RoutingPolicy()
    proxy: ProxyPolicy = ProxyPolicy()
    second_opinion: OpinionPolicy = OpinionPolicy()

    if TYPE_CHECKING:  # A section may be given as a table, which `Section` converts.

        def __init__(
            self,
            *,
            mode: Literal["enforce", "shadow"] = ...,
            caution: Literal["standard", "careful"] = ...,
            language: str | None = ...,
            timezone: str | None = ...,
            week_start: Literal["monday", "saturday", "sunday"] = ...,
            store: str | None = ...,
            prompted_calls: bool = ...,
            checks: Sequence[str | Callable[..., Any]] = ...,
            records: Mapping[str, Sequence[str]] = ...,
            findings: Mapping[str, Handling] = ...,
            naming: Naming | Table = ...,
            tools: Mapping[str, ToolPolicy | Table] = ...,
            loop: LoopPolicy | Table = ...,
            approvals: ApprovalPolicy | Table = ...,
            audit: AuditPolicy | Table = ...,
            routing: RoutingPolicy | Table = ...,
            proxy: ProxyPolicy | Table = ...,
            second_opinion: OpinionPolicy | Table = ...,
        ) -> None: ...

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.language not in (None, *LANGUAGES):
            raise DefinitionError(f"language: there is no {self.language!r} (there are: {', '.join(LANGUAGES)})")
        for where, chosen in [("", self.findings), *((f"tools.{k}.", one.findings) for k, one in self.tools.items())]:
            self._check_codes(chosen, f"[{where}findings]")
        if self.timezone is not None:
            try:
                ZoneInfo(self.timezone)
            except (LookupError, ValueError, OSError):
                raise DefinitionError(f"timezone: {self.timezone!r} is not an IANA zone like 'Asia/Shanghai'") from None

    def guards(self, name: str) -> bool:
        """Whether a call by this name must not pass unseen."""
        entries = (entry for key, entry in self.tools.items() if fnmatchcase(name, key))
        return bool(self.checks) or self.approvals.confirm == "writes" or any(entries)

    def _check_codes(self, chosen: Mapping[str, Handling], where: str) -> None:
        for code in chosen:
            if code in ("fault", "context_filled"):
                raise DefinitionError(f"{where} {code}: this is always enforced")
            known = [*Kind, *ENGLISH.wording.reasons.REASONS]
            # The application's own checks have codes of their own, so then only a near miss is a mistake.
            cutoff = 0.9 if self.checks else 0
            if code not in known and (near := ", ".join(get_close_matches(code, known, cutoff=cutoff))):
                raise DefinitionError(f"{where} {code}: there is no such code or kind (the closest are: {near})")

    @property
    def wording_language(self) -> Language | None:
        return LANGUAGES[self.language] if self.language else None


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
