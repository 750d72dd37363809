"""Calls as a header with the tool's name, and then an object of arguments."""

from toolmend.core.call import Proposal
from toolmend.core.patterns import LazyPattern
from toolmend.reading.formats.objects import PARALLEL, calls_in
from toolmend.reading.formats.written import NAME, Written
from toolmend.reading.openings import LABEL
from toolmend.reading.proposals import as_findings
from toolmend.reading.tolerant import Scanner
from toolmend.reading.tools import KnownTools, is_advertised
from toolmend.reading.unreadable import Unreadable, matched, stuck

_SEPARATOR = r"<[|｜]tool[▁_ ]sep[|｜]>"
_HEADERS = {
    "DeepSeek V3": rf"function\s*+{_SEPARATOR}\s*+({NAME})\s*+(?:```\w*+)?",
    "DeepSeek V3.1": rf"({NAME})\s*+{_SEPARATOR}",
    "Kimi": rf"({NAME})\s*+<\|tool_call_argument_begin\|>",
    "Mistral": rf"({NAME})\s*+(?:\[CALL_ID\]\w++)?\[ARGS\]",
    "gpt-oss": rf"(?:(?:(?:commentary|analysis)\s++)?to|(?<=to))=({NAME})"
    rf"(?:\s|<\|(?:channel|constrain)\|>|[a-z]){{0,80}}+(?:<\|message\|>)?",
    "Qwen-Agent": rf"({NAME})\s*+✿ARGS✿[:：]?",
    "Solar": rf"[\w-]{{0,64}}+<\|tool_call:name\|>({NAME})<\|tool_call:args\|>",
    "Gemma": rf"call:({NAME})(?=\s*+\{{|\Z)",
}
_MARKED = LazyPattern("|".join(_HEADERS.values()))
# GLM-4 and Mistral put the bare name before the object; ReAct prompts add a label.
_PLAIN = LazyPattern(rf"({NAME})\s*+(?:{LABEL})?(?=\{{)")
_TOKEN = LazyPattern(r"[<\[✿]|=functions\.")
_KIMI_ID = LazyPattern(r"^functions\.|:\d+$")
_SPACE = LazyPattern(r"\s*+")
_NO_ARGUMENTS = LazyPattern(r"<[|｜](?:tool[▁_]call[▁_]end|call)|</function>|✿RE")


def read_headed(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    header = _MARKED.match(text, at)
    found = header or _PLAIN.match(text, at)
    if found is None:
        return None
    name = found[found.lastindex or 0]
    # These prefixes and numbers are the format's own, so they need no repair.
    if header and tools(bare := _KIMI_ID.sub("", name)) and not is_advertised(name, tools):
        name = bare
    calls, end = read_body(name, text, found.end(), tools)
    return Written(calls, end, marked=header is not None and (marked or _TOKEN.search(header[0]) is not None))


def read_body(name: str, text: str, at: int, tools: KnownTools) -> tuple[list[Proposal], int]:
    """The call of `name` with the object at `at`, and its end."""
    space = matched(_SPACE.match(text, at))
    scanner = Scanner(text, space.end())
    try:
        if _NO_ARGUMENTS.match(text, scanner.at):
            return [Proposal(name, {})], scanner.at
        if not text.startswith("{", scanner.at):
            raise stuck(text, scanner.at)
        value = scanner.container()
    except Unreadable as error:
        error.name = name
        raise
    if name in PARALLEL and not scanner.repairs and (calls := calls_in(value, tools, marked=True)):
        return calls, scanner.at
    return [Proposal(name, value, as_findings(scanner.repairs, text[space.end() : scanner.at], value))], scanner.at
