"""The present, as a caller gives it. No clock is read here."""

from datetime import UTC, date, datetime, time, tzinfo

from toolmend.core.errors import InputError


def in_zone(now: datetime | date | str, zone: tzinfo | None) -> datetime:
    """`now` as an aware time. One without a zone is taken to be in `zone` already."""
    if isinstance(now, str):
        try:
            now = datetime.fromisoformat(now)
        except ValueError:
            raise InputError(f"now must be an ISO 8601 date or time, not {now!r:.40}") from None
    if isinstance(now, datetime):
        moment = now
    elif isinstance(now, date):
        moment = datetime.combine(now, time())
    else:
        raise InputError(f"now must be a date, a datetime or ISO 8601 text, not {type(now).__name__}")
    if not 1000 <= moment.year <= 9000:
        raise InputError(f"now must be in the years 1000 to 9000, not {moment.year}")
    if moment.tzinfo is None:
        return moment.replace(tzinfo=zone or UTC)
    return moment.astimezone(zone) if zone else moment
