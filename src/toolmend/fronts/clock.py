"""The present, for a front that was given none."""

from datetime import UTC, datetime

from toolmend.core.conversation import Now


def machine_now() -> Now:
    """The machine's clock is trusted. Its time zone is not, since users may be anywhere."""
    return Now(datetime.now(UTC), local=False)
