"""How a reply ended. Servers keep inventing words for a break, so it is the normal ends that are listed."""

_NORMAL = frozenset(
    """stop stop_sequence end end_turn eos eos_token normal complete completed tool_call tool_calls tool_use
    function_call pause_turn continuation""".split()
)


def ended_normally(reason: str | None) -> bool:
    """Whether a finish reason, of any provider, is known to say that the model had finished its last call."""
    return isinstance(reason, str) and reason.lower().replace("-", "_") in _NORMAL
