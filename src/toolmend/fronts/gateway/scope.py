"""What an application says about a request: who it is for, and what they have decided."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct, structs

from toolmend.core.conversation import Now
from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.fronts.clock import machine_now
from toolmend.turn import ApprovalAnswer, Caller
from toolmend.wire.codec import decode

OWN_HEADERS = "x-toolmend-"
CREDENTIAL_HEADERS = ("authorization", "x-api-key", "x-goog-api-key", "api-key")


def credentials_in(header: Callable[[str], str | None]) -> list[str]:
    """A gateway may take a shared key in one header and each user's own in another."""
    return list(filter(None, map(header, CREDENTIAL_HEADERS)))


class CallerScope(Struct, frozen=True):
    """Each field is a keyword of `wrap`, and after `x-toolmend-` a header."""

    principal: str = ""
    conversation: str = ""
    timezone: str | None = None
    context: Mapping[str, object] | None = None
    approve: str = ""
    deny: str = ""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "CallerScope":
        """Each field may be given as a function, which is called now."""
        fields = {name: given[name] for name in cls.__struct_fields__ if name in given}
        try:
            values = {name: value() if callable(value) else value for name, value in fields.items()}
        except Exception as error:
            # An SDK would try again, and then report a failed connection.
            raise InputError(f"a function that was given to wrap raised {type(error).__name__}") from error
        return cls(**{name: value for name, value in values.items() if value is not None})

    def with_headers(self, header: Callable[[str], str | None]) -> "CallerScope":
        given: Json = {key: value for key in self.__struct_fields__ if (value := header(OWN_HEADERS + key))}
        if "context" in given:
            given["context"] = decode(given["context"].encode(errors="surrogateescape"))
            if not isinstance(given["context"], dict):
                raise InputError("the x-toolmend-context header must hold a JSON object")
        return structs.replace(self, **given)

    def caller(self, credential: str, request: str = "", has_left: Callable[[], bool] | None = None) -> Caller:
        try:
            now = Now(datetime.now(ZoneInfo(self.timezone))) if self.timezone else machine_now()
        except (LookupError, ValueError, OSError):
            raise InputError(f"{self.timezone!r:.60} is not an IANA time zone like 'Asia/Shanghai'") from None
        if self.approve and self.deny:
            raise InputError("a request can approve or deny, but not both")
        decision = ApprovalAnswer(approval, bool(self.approve)) if (approval := self.approve or self.deny) else None
        principal = f"{len(credential)} {credential} {self.principal}"
        return Caller(principal, self.conversation, self.context, now, request, decision, has_left)
