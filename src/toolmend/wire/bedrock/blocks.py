"""The blocks of a Converse message, each an object with one key."""

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.reply import Part, Sort, string


def call_in(block: Json) -> Json | None:
    """The provider runs its own tools, whose calls have a type."""
    use = block.get("toolUse")
    return use if use is not None and use.get("type") != "server_tool_use" else None


def part_of(block: Json) -> Part:
    if (use := call_in(block)) is not None:
        call = SentCall(string(use.get("toolUseId")), string(use.get("name")), use.get("input", ""))
        return Part(Sort.CALL, block, "", call)
    if "text" in block:
        return Part(Sort.TEXT, block, string(block["text"]))
    if cited := block.get("citationsContent"):
        return Part(Sort.TEXT, block, "".join(string(one.get("text")) for one in cited.get("content") or ()))
    if reasoning := block.get("reasoningContent"):
        return Part(Sort.REASONING, block, string((reasoning.get("reasoningText") or {}).get("text")))
    return Part(Sort.OTHER, block)


def citations_in(block: Json) -> list[Json]:
    return (block.get("citationsContent") or {}).get("citations") or []


def text_block(text: str, citations: list[Json]) -> Json:
    return {"citationsContent": {"content": [{"text": text}], "citations": citations}} if citations else {"text": text}
