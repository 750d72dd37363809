"""Signs that a value did not come from the conversation, or not as its parameter asks."""

import re
from collections.abc import Iterator

from toolmend.languages import ENGLISH, LANGUAGES
from toolmend.meaning.dates import looks_temporal
from toolmend.meaning.doubts.placeholders import GAP, LONGEST, NOTHINGS, STAND_IN, TEMPLATE
from toolmend.meaning.doubts.quantities import number_sign
from toolmend.meaning.doubts.signs import Sign
from toolmend.meaning.doubts.slots import Role, Slot, Value
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.doubts.text import FOREIGN, TOKEN, fold, is_refusing
from toolmend.routing.lexicon import STOP_WORDS
from toolmend.text.search import stands_in

_LOCATIONS = frozenset("path file filename filepath dir directory folder cwd".split())
_NUMERAL = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?")
_DIGITS = re.compile(r"[0-9]+")
_PREFIXED = re.compile(r"([a-z][a-z_#-]+)([0-9]+)")
_ONLY_COPIED = re.compile(
    r"[\w.+-]+@[\w-]+\.[\w.-]+|(?!1\d{12}$|\d+000$)\+?(?:[a-z-]{0,6}\d){11,24}[a-z]?", re.ASCII
).fullmatch
"""An email address, or a number as long as a telephone's or a parcel's, whatever its parameter is called."""
_SPAN = re.compile(r"(\d{1,15}) ?(?:to|through|thru|\.\.|[–~到至]) ?[a-z#_-]{0,8}(\d{1,15})")
_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0")
_KINDS = frozenset("type kind category genre cuisine style topic class mode level".split())
"""Parameters that sort what was said into a class, which need not have been named."""
_PHONE_DIGITS = 7
_LONGEST_CODE = 5
_SAMPLED_WORDS = 8
_MOST_SIGNS = 20
_MOST_NUMBERS = 40


def origin_signs(values: list[Value], sources: Sources) -> Iterator[Sign]:
    signs = numbers = 0
    for path, slot, value in values:
        if value is None or slot.role is Role.CHOICE or type(value) is bool or value == slot.default:
            continue
        if value in ("", []):
            name = "value_empty" if slot.required and slot.depth == 1 and slot.role is not Role.OWN else None
        elif type(value) is str:
            name = _text(value, slot, sources) if len(value) <= LONGEST else None
            if "," not in value and slot.parts and not name and not stands_in(value.lower(), slot.stated):
                yield Sign("value_incomplete", path, value, slot.parts)
        elif slot.role is Role.IDENTIFIER:
            name = _identifier(str(value).removesuffix(".0"), slot, sources) if abs(value) < 1e30 else None
        else:
            numbers += 1
            name = number_sign(abs(value), slot, sources) if numbers <= _MOST_NUMBERS and abs(value) < 1e30 else None
        if name:
            yield Sign(name, path, value)
            if (signs := signs + 1) == _MOST_SIGNS:
                return


def _text(value: str, slot: Slot, sources: Sources) -> str | None:
    text = fold(value.strip())
    if not text or stands_in(text, sources.request) or (slot.role is not Role.OWN and sources.hold_verbatim(value)):
        return None
    own = slot.role is Role.OWN
    if (GAP if own else TEMPLATE).fullmatch(text):
        return None if sources.contain(text) or (sources.whole and not sources.binding) else "placeholder"
    if slot.role is Role.IDENTIFIER and len(slot.words) > 1 and text == slot.key.lower():
        return "placeholder"
    if not sources.binding or stands_in(text, slot.stated):
        return None
    if value in NOTHINGS:
        # It may be code, or the required answer after "I have no allergies".
        may_be_code = (slot.required or sources.working) and _LOCATIONS.isdisjoint(slot.words[-1:])
        is_meant = may_be_code if own else slot.required and is_refusing(sources.request)
        return (
            None
            if is_meant or stands_in(text, sources.dialogue) or sources.hold_verbatim(f'"{value}"')
            else "placeholder"
        )
    if (own and sources.working) or text in _THIS_MACHINE:
        return None
    if not own and STAND_IN.fullmatch(text):
        return None if sources.trying or sources.contain(text) else "placeholder"
    return _real_text(value, text, slot, sources)


def _real_text(value: str, text: str, slot: Slot, sources: Sources) -> str | None:
    """For a value that is no placeholder, and is not plainly in the conversation. `text` is it, folded."""
    if slot.role is Role.IDENTIFIER or (slot.role is Role.FACT and _ONLY_COPIED(text) and not looks_temporal(value)):
        return _identifier(value.strip(), slot, sources)
    if slot.role is Role.TIME or looks_temporal(value):
        return None
    if _NUMERAL.fullmatch(text):
        return number_sign(abs(float(text)), slot, sources)
    is_code = slot.role is Role.KNOWLEDGE and value.isupper() and len(value) <= _LONGEST_CODE
    if is_code or _is_ticker(value, sources) or sources.contain(text) or (share := _share(text, sources)) is None:
        return None
    return _partly_held(text, share, slot, sources)


def _partly_held(text: str, share: float, slot: Slot, sources: Sources) -> str | None:
    if share > 0.6:
        return "text_reworded" if slot.role is Role.FACT and _is_recombined(text, sources) else None
    if slot.role is Role.OWN:
        return "text_unsourced/own"
    if slot.role is Role.KNOWLEDGE:
        return None if sources.working else "text_unsourced/known"
    if slot.words[-1:] and slot.words[-1] in _KINDS:
        return "text_unsourced/kind"
    if slot.required and sources.agreed and not sources.working and not share:
        return "text_unsourced/agreed"
    if share:
        return "text_unsourced/partly"
    if len(text) > 2 and stands_in(text, slot.examples):
        return "example_copied"
    return "text_unsourced" if slot.required else "text_unsourced/optional"


def _identifier(value: str, slot: Slot, sources: Sources) -> str | None:
    if not sources.binding:
        return None
    text = fold(value)
    missing = [token for token in TOKEN.findall(text) if not sources.hold(token)]
    if "@" in text:
        dictated = not missing and (" at " in sources.dialogue or "艾特" in sources.dialogue)
        return (
            None
            if dictated or sources.contain(text) or sources.contain(text.replace("@", "%40"))
            else "identifier_unsourced"
        )
    if not _DIGITS.search(text):
        if missing and value.isupper() and value.isalpha() and len(value) > _LONGEST_CODE:
            return "identifier_unsourced"
        is_code = value.isupper() and len(value) == 3
        return "identifier_unsourced/word" if missing and not is_code and _share(text, sources) == 0 else None
    if all(map(str.isalpha, missing)):
        # A prefix before a number that was given is the tool's spelling of it, unless all real ones are longer.
        parts = _PREFIXED.fullmatch(text)
        is_stub = parts and min(sources.lengths_after(parts[1]), default=0) > len(parts[2]) + 1
        return "identifier_unsourced" if is_stub else None
    runs = _DIGITS.findall(text)
    digits = "".join(runs)
    if len(digits) >= _PHONE_DIGITS and digits[-_PHONE_DIGITS:] in "".join(_DIGITS.findall(sources.recent)):
        return None
    if len(runs) == 1 and len(digits) <= 15 and text.endswith(digits):
        spans = (range(int(low), int(high)) for low, high in _SPAN.findall(sources.request) if len(low) == len(digits))
        if int(digits) in sources.numbers or any(int(digits) in span for span in spans):
            return None
    if len(digits) > 2 or len(text) > 2:
        return "identifier_unsourced"
    # Small numbers also count rows, pick a default, or come from a list in the description.
    listed = stands_in(text, slot.description) or not int(digits) or slot.depth > 1
    return None if listed else "identifier_unsourced/small"


def _share(text: str, sources: Sources) -> float | None:
    """How much of `text` the conversation holds, or None where it may be a translation."""
    if characters := LANGUAGES["zh"].word.findall(text)[:_SAMPLED_WORDS]:
        pairs = ["".join(characters[at : at + 2]) for at in range(max(1, len(characters) - 1))]
        if sources.language is not LANGUAGES["zh"]:
            return None
        # One character in common may be the same name in the other script, or shortened.
        return 1 if any(map(sources.contain, pairs)) else None if any(map(sources.contain, characters)) else 0
    if sources.language is not ENGLISH or FOREIGN.search(text) or FOREIGN.search(sources.dialogue):
        return None
    # What follows a comma only says which Paris is meant.
    words = [word for word in TOKEN.findall(text.partition(",")[0]) if len(word) > 1][:_SAMPLED_WORDS]
    if not words:
        return None
    held = [sources.contain(word[:4]) for word in words]
    # People drop the first of two words, as in Vegas.
    if all(held) or (held == [False, True] and sources.hold(words[1])) or _is_abbreviation(words, sources):
        return 1
    return sum(held) / len(words)


def _is_ticker(value: str, sources: Sources) -> bool:
    """Capitals that are all taken from one word of the request, as MSFT is."""
    if not (value.isupper() and value.isalpha() and 2 < len(value) <= _LONGEST_CODE):
        return False
    code = value.lower()
    return any(word[0] == code[0] and set(code) <= set(word) for word in TOKEN.findall(sources.request))


def _is_recombined(text: str, sources: Sources) -> bool:
    """Whether `text` is made of the request's words, which did not stand together."""
    if not sources.opening or sources.working or "," in text or not text.isascii():
        return False
    words = TOKEN.findall(text)
    return all(map(sources.hold, words)) and " ".join(words) not in " ".join(TOKEN.findall(sources.request))


def _is_abbreviation(words: list[str], sources: Sources) -> bool:
    """NYC for New York, SFO for San Francisco, or the other way round."""
    whole, said = "".join(words), TOKEN.findall(sources.dialogue)
    if any(re.match(".*?".join(code[: max(2, len(code) - 1)]), whole) for code in sources.acronyms):
        return True
    if len(words) == 1:
        return whole in "".join(word[0] for word in said) or (whole[:3] in said and whole[:3] not in STOP_WORDS)
    initials = "".join(word[0] for word in words)
    return initials not in STOP_WORDS and (initials in said or f"{initials}c" in said)
