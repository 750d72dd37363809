"""An identifier or a path that differs from one in the conversation by a character or two, or only in its marks.

It is shown beside the original and never changed, since the next id in a series differs as little.
"""

import re
from itertools import islice

from toolmend.checks.base import PendingCall
from toolmend.checks.values.placeholder import FILES
from toolmend.checks.values.wrong_identifier import is_completed
from toolmend.core.finding import Fact, Finding
from toolmend.core.values import leaves
from toolmend.schema.parameters import Argument, ValueKind
from toolmend.seen import Seen
from toolmend.seen.sources import LONGEST_VALUE, Sources
from toolmend.text.identifiers import CODE
from toolmend.text.quoting import as_json
from toolmend.text.words import bare

_SHORTEST, _LONG = 6, 16
"""A shorter code is near too many others. A long one may be two edits away."""


def miscopied_value(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    _, parameter, value = argument
    text, sources = str(value), seen.sources
    if not _SHORTEST <= len(text) <= LONGEST_VALUE:
        return None
    if not text.isascii() and FILES.meets(parameter.stems[-1:]):
        originals = set() if sources.have_verbatim(text.rpartition("/")[2]) else _with_other_marks(text, sources)
    elif parameter.kind is ValueKind.IDENTIFIER and not sources.contain(text) and sources.are_binding:
        originals = set() if is_completed(text, sources) else _near(text, sources)
    elif parameter.kind is ValueKind.FACT and (code := _code_at_end(text)) and not sources.contain(code):
        # Such a value may be the next in its series, which differs in its last character.
        near = _near(code, sources) if sources.are_binding else ()
        originals = {text.removesuffix(code) + one for one in near if one[:-1] != code[:-1]}
    else:
        return None
    # A call that also carries the original means to tell the two apart, as in a rename.
    if len(originals) != 1 or any(str(other) in originals for _, other in islice(leaves(call.arguments), 1000)):
        return None
    (original,) = originals
    if original in seen.request and len(seen.proposals) < 2 and not sources.have_new_results:
        return argument.contradiction("value_miscopied", Fact(original, as_json(original)), original)
    return argument.doubt("value_miscopied", options=(original,))


def _code_at_end(text: str) -> str:
    """A reference or a number plate is copied like an identifier, whatever its parameter is called."""
    code = next((found[0] for found in CODE.finditer(text) if found.end() == len(text)), "")
    return code if len(code) >= _SHORTEST and not code.isdigit() else ""


def _near(code: str, sources: Sources) -> set[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    edits = 1 + (len(code) >= _LONG)
    near = {found for found, *_ in process.extract(code, sources.tokens, scorer=OSA.distance, score_cutoff=edits)}
    # With or without a hyphen or a prefix, it is the tool's spelling of the same code.
    return set() if any(bare(code).endswith(bare(one)) for one in near) else near


def _with_other_marks(path: str, sources: Sources) -> set[str]:
    """Models put spaces around digits in Chinese, and straighten its quotes and brackets."""
    folder, slash, name = path.rpartition("/")
    marks = r"[^\w\n/.]"
    pattern = f"{marks}{{0,2}}".join(map(re.escape, re.sub(marks, "", name)))
    opening = marks if re.match(marks, name) else ""
    return {folder + slash + found for text in sources.given for found in re.findall(opening + pattern, text) if found}
