"""Token counts, added up over the requests that one reply took."""

from typing import Any


def added(earlier: Any, later: Any) -> Any:
    """Numbers add up at any depth; for anything else, such as a service tier, the later value stands."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        return {key: added(earlier.get(key), later.get(key)) for key in earlier | later}
    if isinstance(earlier, list) and isinstance(later, list):
        return _by_modality(earlier + later)
    if type(earlier) in (int, float) and type(later) in (int, float):
        return earlier + later
    return earlier if later is None else later


def _by_modality(entries: list[Any]) -> list[Any]:
    """Gemini lists a count for each modality. Other lists hold steps, which follow one another."""
    if not all(isinstance(entry, dict) and "modality" in entry for entry in entries):
        return entries
    totals: dict[str, Any] = {}
    for entry in entries:
        totals[entry["modality"]] = added(totals.get(entry["modality"]), entry)
    return list(totals.values())
